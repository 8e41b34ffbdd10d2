#include "service/flags.h"

#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "service/host.h"

namespace ambit::service {
namespace {

using std::chrono::milliseconds;

constexpr std::array<absl::string_view, 4> kLogLevels = {"info", "warning", "error", "off"};

struct Flag {
  const char* name;
  std::variant<std::string*, bool*, int*, size_t*, milliseconds*, LogLevel*> value;
  const char* help;
};

// Abseil's flags are global to a process, and other programs embed this server.
std::vector<Flag> FlagsOf(Invocation& invocation) {
  ServerOptions& o = invocation.options;
  return {
      {"listen", &o.listen, "HOST:PORT or unix:PATH for gRPC. Port 0 takes a free one."},
      {"http_listen", &o.http_listen, "HOST:PORT for /healthz, /readyz and /metrics."},
      {"threads", &o.threads, "Threads for one large tick. 0: every usable core."},
      {"max_worlds", &o.max_worlds, "Worlds on this server."},
      {"max_entities", &o.limits.max_entities, "Entities in one world."},
      {"max_connections", &o.limits.max_connections, "Connections in one world."},
      {"max_viewers", &o.limits.max_viewers, "Viewers of one connection."},
      {"max_list_length", &o.limits.max_list_length, "Length of groups, layers, shown, blocked."},
      {"max_polygon_corners", &o.limits.max_polygon_corners, "Corners of a queried polygon."},
      {"max_pairs", &o.limits.max_pairs, "Relevant pairs in one world; past it, it is dropped."},
      {"max_request_bytes", &o.max_request_bytes, "Size of one request."},
      {"max_streams", &o.max_streams, "Open tick streams."},
      {"max_pending_calls", &o.max_pending_calls, "Ticks, and questions, waiting for one world."},
      {"max_memory_bytes", &o.max_memory_bytes,
       "Refuse new worlds past this. 0: 80% of the container's or machine's memory."},
      {"world_idle_timeout", &o.world_idle_timeout, "Discard a world unused so long. 0: never."},
      {"keepalive_time", &o.keepalive_time, "Ping a caller this often."},
      {"keepalive_timeout", &o.keepalive_timeout, "Drop a caller whose answer takes this long."},
      {"drain_timeout", &invocation.drain_timeout, "How long worlds may go on after SIGTERM."},
      {"tls_cert_file", &o.tls_cert_file, "The server's PEM certificate chain."},
      {"tls_key_file", &o.tls_key_file, "Its PEM private key."},
      {"tls_client_ca_file", &o.tls_client_ca_file, "Require client certificates from these CAs."},
      {"token_file", &o.token_file, "Require a bearer token from this file, one a line."},
      {"allow_unauthenticated", &o.allow_unauthenticated, "Let anyone call, beyond loopback."},
      {"inspector", &o.inspector, "Serve the inspector's page at --http_listen."},
      {"record_dir", &o.record_dir, "Record each world to a file in this directory."},
      {"max_recording_bytes", &o.max_recording_bytes, "Size of one recording; there it stops."},
      {"log_level", &o.log_level, "info, warning, error or off."},
      {"flagfile", &invocation.flagfile, "Read flags from this file, one a line."},
      {"probe", &invocation.probe, "Exit 0 if the server with this --http_listen is alive."},
      {"version", &invocation.version, "Print the version."},
      {"help", &invocation.help, "Print this."},
  };
}

// Each Parse returns what it expected, or null if that is what it got.
const char* Parse(absl::string_view text, std::string* value) {
  *value = std::string(text);
  return nullptr;
}
const char* Parse(absl::string_view text, bool* value) {
  return absl::SimpleAtob(text, value) ? nullptr : "true or false";
}
template <std::integral Number>
const char* Parse(absl::string_view text, Number* value) {
  return absl::SimpleAtoi(text, value) ? nullptr : "a whole number";
}
const char* Parse(absl::string_view text, milliseconds* value) {
  absl::Duration duration;
  if (!absl::ParseDuration(text, &duration) || duration < absl::ZeroDuration() ||
      duration > absl::Hours(365 * 24)) {
    return "a duration of up to a year, such as 500ms, 30s or 5m";
  }
  *value = absl::ToChronoMilliseconds(absl::Ceil(duration, absl::Milliseconds(1)));
  return nullptr;
}
const char* Parse(absl::string_view text, LogLevel* value) {
  const auto found = std::ranges::find(kLogLevels, text);
  if (found == kLogLevels.end()) return "info, warning, error or off";
  *value = static_cast<LogLevel>(found - kLogLevels.begin());
  return nullptr;
}

std::string Show(const std::string* value) {
  return absl::StrCat("=", value->empty() ? "..." : *value);
}
std::string Show(const bool*) { return ""; }
std::string Show(const std::integral auto* value) { return absl::StrCat("=", *value); }
std::string Show(const milliseconds* value) {
  return absl::StrCat("=", absl::FormatDuration(absl::FromChrono(*value)));
}
std::string Show(const LogLevel* value) {
  return absl::StrCat("=", kLogLevels.at(static_cast<size_t>(*value)));
}

absl::Status Set(const Flag& flag, absl::string_view source, absl::string_view text) {
  const char* expected = std::visit([&](auto* value) { return Parse(text, value); }, flag.value);
  if (expected == nullptr) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(source, ": \"", text, "\" is not ", expected));
}

const Flag* Find(const std::vector<Flag>& flags, absl::string_view name) {
  const std::string spelling = absl::StrReplaceAll(name, {{"-", "_"}});
  const auto found = std::ranges::find(flags, spelling, &Flag::name);
  return found == flags.end() ? nullptr : &*found;
}

absl::Status ReadArguments(std::span<const std::string> arguments, const std::vector<Flag>& flags) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    absl::string_view argument = arguments[i];
    if (argument == "-h") argument = "--help";
    const size_t equals = argument.find('=');
    const absl::string_view name = argument.substr(0, equals);
    const Flag* flag = absl::StartsWith(name, "--") ? Find(flags, name.substr(2)) : nullptr;
    if (flag == nullptr) {
      return absl::InvalidArgumentError(absl::StrCat("unknown flag ", name, "; see --help"));
    }
    absl::string_view text = "true";
    if (equals != absl::string_view::npos) {
      text = argument.substr(equals + 1);
    } else if (!std::holds_alternative<bool*>(flag->value)) {
      ++i;
      if (i == arguments.size() || absl::StartsWith(arguments[i], "--")) {
        return absl::InvalidArgumentError(absl::StrCat(name, " needs a value"));
      }
      text = arguments[i];
    }
    if (absl::Status status = Set(*flag, name, text); !status.ok()) return status;
  }
  return absl::OkStatus();
}

// Unknown names pass: Kubernetes sets AMBIT_PORT and the like for a Service called ambit. So do
// the flags that would stop the server from serving, such as AMBIT_VERSION.
absl::Status ReadEnvironment(std::span<const std::string> environment,
                             const std::vector<Flag>& flags) {
  for (const std::string& entry : environment) {
    const std::pair<std::string, std::string> variable =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    if (!absl::StartsWith(variable.first, "AMBIT_") || variable.second.empty()) continue;
    const std::string name = absl::AsciiStrToLower(absl::StripPrefix(variable.first, "AMBIT_"));
    const Flag* flag = Find(flags, name);
    if (flag == nullptr || name == "version" || name == "help" || name == "probe") continue;
    if (absl::Status status = Set(*flag, variable.first, variable.second); !status.ok()) {
      return status;
    }
  }
  return absl::OkStatus();
}

// A line is NAME, NAME=VALUE or NAME VALUE, with or without the dashes and quotes of a shell.
absl::Status ReadLine(absl::string_view line, const std::vector<Flag>& flags) {
  line = absl::StripPrefix(line, "--");
  const absl::string_view name = line.substr(0, line.find_first_of("= \t"));
  if (name == "flagfile") return absl::InvalidArgumentError("a flag file cannot name another");
  std::string argument = absl::StrCat("--", name);
  if (name.size() < line.size()) {
    absl::string_view text = absl::StripAsciiWhitespace(
        absl::StripPrefix(absl::StripAsciiWhitespace(line.substr(name.size())), "="));
    if (text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'')) {
      text = text.substr(1, text.size() - 2);
    }
    absl::StrAppend(&argument, "=", text);
  }
  return ReadArguments({&argument, 1}, flags);
}

absl::Status ReadFlagFile(const std::string& path, const std::vector<Flag>& flags) {
  const absl::StatusOr<std::string> text = ReadTextFile(path);
  if (!text.ok()) return text.status();
  int number = 0;
  for (absl::string_view line : absl::StrSplit(*text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (const absl::Status status = ReadLine(line, flags); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, " line ", number, ": ", status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Invocation> ParseFlags(std::span<const std::string> arguments,
                                      std::span<const std::string> environment) {
  Invocation invocation;
  const std::vector<Flag> flags = FlagsOf(invocation);
  const auto read_overrides = [&] {
    const absl::Status status = ReadEnvironment(environment, flags);
    return status.ok() ? ReadArguments(arguments, flags) : status;
  };
  absl::Status status = read_overrides();
  if (status.ok() && !invocation.flagfile.empty()) {
    status = ReadFlagFile(invocation.flagfile, flags);
    status.Update(read_overrides());
  }
  if (!status.ok()) return status;
  return invocation;
}

std::string Usage() {
  std::string usage =
      "Usage: ambit-server [FLAGS]\n\n"
      "Tells game servers which entities each player should be sent, over gRPC.\n"
      "A flag such as --max_worlds can also be set as AMBIT_MAX_WORLDS. Defaults are shown.\n\n";
  Invocation defaults;
  for (const Flag& flag : FlagsOf(defaults)) {
    const std::string value = std::visit([](const auto* value) { return Show(value); }, flag.value);
    absl::StrAppend(&usage, "  --", flag.name, value, "\n      ", flag.help, "\n");
  }
  return usage;
}

}  // namespace ambit::service
