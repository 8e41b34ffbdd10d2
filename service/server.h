#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "service/options.h"

namespace ambit::service {

// A running Ambit server. Its methods may be called from any thread.
class Server {
 public:
  // Returns once the server accepts calls.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  ~Server();  // Shuts down.

  // With port 0 resolved. http_address() is empty without http_listen.
  const std::string& address() const;
  const std::string& http_address() const;

  size_t world_count() const;

  // Turns readiness off and refuses new worlds with UNAVAILABLE. Running worlds go on.
  void Drain();

  // Cancels every call, closes the ports and discards the worlds. It waits for each running
  // tick, which cannot be interrupted. A second call does nothing.
  void Shutdown();

  // For a process that cannot wait for Shutdown to return. Discards each world in which no call is
  // running, and waits for the recordings to be written.
  void EndAllButBusyWorlds();

 private:
  class Impl;
  explicit Server(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace ambit::service
