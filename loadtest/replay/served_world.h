#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "ambit/options.h"
#include "model/changes.h"
#include "model/features.h"
#include "model/reply.h"

namespace ambit::loadtest {

// A world on a server, which gets each call exactly as it is given: nothing is merged, retried or
// rebuilt. The destructor deletes the world.
class ServedWorld {
 public:
  // Puts the map of `options`, if it has one. A server does not record a `replay`.
  static absl::StatusOr<std::unique_ptr<ServedWorld>> Open(const std::string& name,
                                                           const WorldConfig& config,
                                                           const RemoteOptions& options,
                                                           bool replay = false);
  ~ServedWorld();

  // The first creates the world. Writer 0 is the only game server of a world without writers.
  absl::Status Join(WriterId writer, std::span<const WriterStatus> known_writers = {});
  absl::Status Leave(WriterId writer);
  bool HasJoined(WriterId writer) const { return epochs_.contains(writer); }

  // `number` counts the ticks of its writer since it joined.
  absl::Status Tick(std::uint64_t number, const Changes& changes);
  const Reply& reply() const { return reply_; }

  void KeepAlive();  // An idle world expires.

 private:
  struct Calls;

  ServedWorld(WorldConfig config, bool replay, Calls calls);

  absl::Status PutMap(const MapGeometry& map);
  absl::Status CheckFeatures(const auto& message) const;

  WorldConfig config_;
  const bool replay_;
  std::unique_ptr<Calls> calls_;
  std::map<WriterId, std::uint64_t> epochs_;
  Features features_;  // The server's.
  Reply reply_;
};

}  // namespace ambit::loadtest
