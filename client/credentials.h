#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "ambit/client.h"

namespace ambit::client {

// The contents of the files that TlsOptions names. Empty where it names none.
struct Pems {
  std::string roots;
  std::string certificate;
  std::string key;
};

// Both fail with INVALID_ARGUMENT, in words that name the option and never hold a secret.
absl::StatusOr<Pems> ReadPems(const TlsOptions& tls);
absl::StatusOr<std::string> ReadToken(const RemoteOptions& options);  // Empty if there is none.

}  // namespace ambit::client
