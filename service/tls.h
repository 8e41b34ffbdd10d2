#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "service/options.h"

namespace ambit::service {

// PEM text.
struct TlsFiles {
  std::string cert;
  std::string key;
  std::string client_ca;  // Empty without mutual TLS.
};

// Nullopt without TLS. A file that would not work is refused with its flag and the cause.
absl::StatusOr<std::optional<TlsFiles>> ReadTlsFiles(const ServerOptions& options);

}  // namespace ambit::service
