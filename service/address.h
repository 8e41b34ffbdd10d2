#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace ambit::service {

// Where to listen: HOST:PORT, [IPV6]:PORT, :PORT for every interface, or unix:PATH.
struct Address {
  static absl::StatusOr<Address> Parse(const std::string& text);

  std::string ToString() const;

  // Whether only this machine can reach it.
  bool IsLocal() const;

  // Says why a server could not listen here, if that shows beforehand. gRPC would take over a
  // Unix socket that is in use, and would share a port that is free on only some of its addresses.
  absl::Status CheckFree() const;

  std::string path;  // Of a Unix socket; otherwise empty.
  std::string host;
  int port = 0;
};

}  // namespace ambit::service
