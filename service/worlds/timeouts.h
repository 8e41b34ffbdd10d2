#pragma once

#include <future>
#include <map>

#include "service/options.h"
#include "service/worlds/worlds.h"

namespace ambit::service {

// Removes the writers that have been silent for too long, and the worlds that have been idle. That
// waits for a world's running call and may itself be slow, so each world gets a thread for it. The
// destructor waits for those.
class Timeouts {
 public:
  Timeouts(Worlds& worlds, const ServerOptions& options)
      : worlds_(worlds), idle_(options.world_idle_timeout), silence_(options.writer_timeout) {}

  // Lets `time` pass for every writer. It never waits for a world. One thread at a time may call.
  void Pass(Clock::duration time);

 private:
  Worlds& worlds_;
  const Clock::duration idle_;     // 0 means never.
  const Clock::duration silence_;  // Likewise.
  std::map<Worlds::Handle, std::future<void>> running_;
};

}  // namespace ambit::service
