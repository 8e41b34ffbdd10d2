#include "service/address.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace ambit::service {
namespace {

using Resolved = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

// Null if the host is unknown.
Resolved Resolve(const Address& address) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  const int error =
      getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &list);
  return {error == 0 ? list : nullptr, freeaddrinfo};
}

bool IsLoopback(const addrinfo& entry) {
  if (entry.ai_family == AF_INET) {
    return ntohl(reinterpret_cast<const sockaddr_in*>(entry.ai_addr)->sin_addr.s_addr) >> 24 == 127;
  }
  return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(entry.ai_addr)->sin6_addr);
}

// These two return an errno, or 0.
int TryPort(const addrinfo& entry) {
  const int probe = socket(entry.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return 0;  // The machine lacks this family.
  const absl::Cleanup closer = [probe] { close(probe); };
  const int on = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  return bind(probe, entry.ai_addr, entry.ai_addrlen) == 0 || errno == EADDRNOTAVAIL ? 0 : errno;
}

int TryUnixSocket(const std::string& path) {
  sockaddr_un name{.sun_family = AF_UNIX};
  if (path.size() >= sizeof name.sun_path) return ENAMETOOLONG;
  std::memcpy(name.sun_path, path.c_str(), path.size() + 1);
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return 0;
  if (!S_ISSOCK(file.st_mode)) return EEXIST;
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const absl::Cleanup closer = [probe] { close(probe); };
  if (connect(probe, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0) return EADDRINUSE;
  return errno == ECONNREFUSED ? 0 : EADDRINUSE;  // Refused: left by a server that died.
}

}  // namespace

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  absl::string_view rest = text;
  if (absl::ConsumePrefix(&rest, "unix:")) {
    absl::ConsumePrefix(&rest, "//");
    if (!rest.empty()) return Address{.path = std::string(rest)};
  } else if (const size_t colon = rest.rfind(':'); colon != absl::string_view::npos) {
    absl::string_view host = rest.substr(0, colon);
    const bool bracketed = absl::ConsumePrefix(&host, "[") && absl::ConsumeSuffix(&host, "]");
    int port = 0;
    if ((bracketed || host.find(':') == absl::string_view::npos) &&
        absl::SimpleAtoi(rest.substr(colon + 1), &port) && port >= 0 && port <= 65'535) {
      return Address{.host = host.empty() ? "0.0.0.0" : std::string(host), .port = port};
    }
  }
  return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is not HOST:PORT or unix:PATH"));
}

std::string Address::ToString() const {
  if (!path.empty()) return "unix:" + path;
  const bool ipv6 = host.find(':') != std::string::npos;
  return ipv6 ? absl::StrCat("[", host, "]:", port) : absl::StrCat(host, ":", port);
}

bool Address::IsLocal() const {
  if (!path.empty()) return true;
  const Resolved list = Resolve(*this);
  for (const addrinfo* entry = list.get(); entry != nullptr; entry = entry->ai_next) {
    if (!IsLoopback(*entry)) return false;
  }
  return list != nullptr;
}

absl::Status Address::CheckFree() const {
  const auto refusal = [&](const std::string& cause) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on ", ToString(), ": ", cause));
  };
  int error = 0;
  if (path.empty()) {
    const Resolved list = Resolve(*this);
    if (!list) return refusal("the host is unknown");
    for (const addrinfo* entry = list.get(); entry && error == 0; entry = entry->ai_next) {
      error = TryPort(*entry);
    }
  } else {
    error = TryUnixSocket(path);
  }
  return error == 0 ? absl::OkStatus() : refusal(std::generic_category().message(error));
}

}  // namespace ambit::service
