// Abseil holds the flags and parses their values. Its ParseCommandLine would exit on an error, and
// knows neither variables nor this flag file, so this file hands it each name and value.
//
// Abseil's flags are global to a process, so a program that embeds the server does not link this.
#include "service/flags.h"

#include <algorithm>
#include <array>

#include "absl/flags/flag.h"
#include "absl/flags/reflection.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "base/flags.h"
#include "base/text_file.h"

namespace ambit::service {

constexpr std::array<absl::string_view, 4> kLogLevels = {"info", "warning", "error", "off"};

bool AbslParseFlag(absl::string_view text, LogLevel* level, std::string* error) {
  const auto found = std::ranges::find(kLogLevels, text);
  if (found == kLogLevels.end()) {
    *error = "choose info, warning, error or off";
    return false;
  }
  *level = static_cast<LogLevel>(found - kLogLevels.begin());
  return true;
}

std::string AbslUnparseFlag(LogLevel level) {
  return std::string(kLogLevels.at(static_cast<size_t>(level)));
}

struct Period {
  std::chrono::milliseconds value;
};

bool AbslParseFlag(absl::string_view text, Period* period, std::string* error) {
  absl::Duration duration;
  if (!absl::ParseDuration(text, &duration) || duration < absl::ZeroDuration() ||
      duration > absl::Hours(365 * 24)) {
    *error = "give a duration of up to a year, such as 500ms, 30s or 5m";
    return false;
  }
  period->value = absl::ToChronoMilliseconds(absl::Ceil(duration, absl::Milliseconds(1)));
  return true;
}

std::string AbslUnparseFlag(Period period) {
  return absl::FormatDuration(absl::FromChrono(period.value));
}

}  // namespace ambit::service

using ambit::service::Invocation;
using ambit::service::LogLevel;
using ambit::service::Period;

ABSL_FLAG(std::string, listen, Invocation().options.listen,
          "HOST:PORT or unix:PATH for gRPC. Port 0 takes a free one.");
ABSL_FLAG(std::string, http_listen, Invocation().options.http_listen,
          "HOST:PORT for /healthz, /readyz and /metrics.");
ABSL_FLAG(int, threads, Invocation().options.threads,
          "Threads for one large tick. 0: every usable core.");
ABSL_FLAG(size_t, max_worlds, Invocation().options.max_worlds, "Worlds on this server.");
ABSL_FLAG(size_t, max_entities, Invocation().options.limits.max_entities, "Entities in one world.");
ABSL_FLAG(size_t, max_connections, Invocation().options.limits.max_connections,
          "Connections in one world.");
ABSL_FLAG(size_t, max_viewers, Invocation().options.limits.max_viewers,
          "Viewers of one connection.");
ABSL_FLAG(size_t, max_list_length, Invocation().options.limits.max_list_length,
          "Length of groups, layers, shown, blocked.");
ABSL_FLAG(size_t, max_polygon_corners, Invocation().options.limits.max_polygon_corners,
          "Corners of a queried polygon.");
ABSL_FLAG(size_t, max_pairs, Invocation().options.limits.max_pairs,
          "Relevant pairs in one world; past it, it is dropped.");
ABSL_FLAG(size_t, max_writers, Invocation().options.limits.max_writers, "Writers of one world.");
ABSL_FLAG(size_t, max_request_bytes, Invocation().options.max_request_bytes,
          "Size of one request.");
ABSL_FLAG(size_t, max_streams, Invocation().options.max_streams, "Open tick streams.");
ABSL_FLAG(size_t, max_pending_calls, Invocation().options.max_pending_calls,
          "Ticks, and questions, waiting for one world.");
ABSL_FLAG(size_t, max_memory_bytes, Invocation().options.max_memory_bytes,
          "Refuse new worlds and maps past this. 0: 80% of the container's or machine's memory.");
ABSL_FLAG(Period, world_idle_timeout, Period{Invocation().options.world_idle_timeout},
          "Discard a world unused so long. 0: never.");
ABSL_FLAG(Period, writer_timeout, Period{Invocation().options.writer_timeout},
          "Remove what a writer holds once it is silent so long. 0: never.");
ABSL_FLAG(Period, keepalive_time, Period{Invocation().options.keepalive_time},
          "Ping a caller this often.");
ABSL_FLAG(Period, keepalive_timeout, Period{Invocation().options.keepalive_timeout},
          "Drop a caller whose answer takes this long.");
ABSL_FLAG(Period, drain_timeout, Period{Invocation().drain_timeout},
          "How long worlds may go on after SIGTERM.");
ABSL_FLAG(std::string, tls_cert_file, Invocation().options.tls_cert_file,
          "The server's PEM certificate chain.");
ABSL_FLAG(std::string, tls_key_file, Invocation().options.tls_key_file, "Its PEM private key.");
ABSL_FLAG(std::string, tls_client_ca_file, Invocation().options.tls_client_ca_file,
          "Require client certificates from these CAs.");
ABSL_FLAG(std::string, token_file, Invocation().options.token_file,
          "Require a bearer token from this file, one a line.");
ABSL_FLAG(bool, allow_unauthenticated, Invocation().options.allow_unauthenticated,
          "Let anyone call, beyond loopback.");
ABSL_FLAG(bool, inspector, Invocation().options.inspector,
          "Serve the inspector's page at --http_listen.");
ABSL_FLAG(std::string, record_dir, Invocation().options.record_dir,
          "Record each world to a file in this directory.");
ABSL_FLAG(size_t, max_recording_bytes, Invocation().options.max_recording_bytes,
          "Size of one recording; there it stops.");
ABSL_FLAG(size_t, max_record_dir_bytes, Invocation().options.max_record_dir_bytes,
          "Size of all recordings; past it, the oldest closed ones are deleted. 0: no limit.");
ABSL_FLAG(LogLevel, log_level, Invocation().options.log_level, "info, warning, error or off.");
ABSL_FLAG(std::string, probe, Invocation().probe,
          "Exit 0 if the server with this --http_listen is alive.");
ABSL_FLAG(bool, version, Invocation().version, "Print the version.");
ABSL_FLAG(bool, help, Invocation().help, "Print this.");
ABSL_FLAG(std::string, flagfile, "", "Read flags from this file, one a line.");

namespace ambit::service {
namespace {

constexpr char kThisFile[] = "service/flags.cc";

Invocation FromFlags() {
  Invocation invocation;
  ServerOptions& o = invocation.options;
  o.listen = absl::GetFlag(FLAGS_listen);
  o.http_listen = absl::GetFlag(FLAGS_http_listen);
  o.threads = absl::GetFlag(FLAGS_threads);
  o.max_worlds = absl::GetFlag(FLAGS_max_worlds);
  o.limits.max_entities = absl::GetFlag(FLAGS_max_entities);
  o.limits.max_connections = absl::GetFlag(FLAGS_max_connections);
  o.limits.max_viewers = absl::GetFlag(FLAGS_max_viewers);
  o.limits.max_list_length = absl::GetFlag(FLAGS_max_list_length);
  o.limits.max_polygon_corners = absl::GetFlag(FLAGS_max_polygon_corners);
  o.limits.max_pairs = absl::GetFlag(FLAGS_max_pairs);
  o.limits.max_writers = absl::GetFlag(FLAGS_max_writers);
  o.max_request_bytes = absl::GetFlag(FLAGS_max_request_bytes);
  o.max_streams = absl::GetFlag(FLAGS_max_streams);
  o.max_pending_calls = absl::GetFlag(FLAGS_max_pending_calls);
  o.max_memory_bytes = absl::GetFlag(FLAGS_max_memory_bytes);
  o.world_idle_timeout = absl::GetFlag(FLAGS_world_idle_timeout).value;
  o.writer_timeout = absl::GetFlag(FLAGS_writer_timeout).value;
  o.keepalive_time = absl::GetFlag(FLAGS_keepalive_time).value;
  o.keepalive_timeout = absl::GetFlag(FLAGS_keepalive_timeout).value;
  invocation.drain_timeout = absl::GetFlag(FLAGS_drain_timeout).value;
  o.tls_cert_file = absl::GetFlag(FLAGS_tls_cert_file);
  o.tls_key_file = absl::GetFlag(FLAGS_tls_key_file);
  o.tls_client_ca_file = absl::GetFlag(FLAGS_tls_client_ca_file);
  o.token_file = absl::GetFlag(FLAGS_token_file);
  o.allow_unauthenticated = absl::GetFlag(FLAGS_allow_unauthenticated);
  o.inspector = absl::GetFlag(FLAGS_inspector);
  o.record_dir = absl::GetFlag(FLAGS_record_dir);
  o.max_recording_bytes = absl::GetFlag(FLAGS_max_recording_bytes);
  o.max_record_dir_bytes = absl::GetFlag(FLAGS_max_record_dir_bytes);
  o.log_level = absl::GetFlag(FLAGS_log_level);
  invocation.probe = absl::GetFlag(FLAGS_probe);
  invocation.version = absl::GetFlag(FLAGS_version);
  invocation.help = absl::GetFlag(FLAGS_help);
  return invocation;
}

absl::CommandLineFlag* Find(absl::string_view name) {
  return FindFlag(kThisFile, absl::StrReplaceAll(name, {{"-", "_"}}));
}

absl::Status Set(absl::CommandLineFlag& flag, absl::string_view source, absl::string_view text) {
  std::string error;
  if (flag.ParseFrom(text, &error)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(source, ": ", error));
}

absl::Status ReadArguments(std::span<const std::string> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    absl::string_view argument = arguments[i];
    if (argument == "-h") argument = "--help";
    const size_t equals = argument.find('=');
    const absl::string_view name = argument.substr(0, equals);
    absl::CommandLineFlag* flag = absl::StartsWith(name, "--") ? Find(name.substr(2)) : nullptr;
    if (flag == nullptr) {
      return absl::InvalidArgumentError(absl::StrCat("unknown flag ", name, "; see --help"));
    }
    absl::string_view text = "true";
    if (equals != absl::string_view::npos) {
      text = argument.substr(equals + 1);
    } else if (!flag->IsOfType<bool>()) {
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
absl::Status ReadEnvironment(std::span<const std::string> environment) {
  for (const std::string& entry : environment) {
    const std::pair<std::string, std::string> variable =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    if (!absl::StartsWith(variable.first, "AMBIT_") || variable.second.empty()) continue;
    const std::string name = absl::AsciiStrToLower(absl::StripPrefix(variable.first, "AMBIT_"));
    absl::CommandLineFlag* flag = Find(name);
    if (flag == nullptr || name == "version" || name == "help" || name == "probe") continue;
    if (absl::Status status = Set(*flag, variable.first, variable.second); !status.ok()) {
      return status;
    }
  }
  return absl::OkStatus();
}

// A line is NAME, NAME=VALUE or NAME VALUE, with or without the dashes and quotes of a shell.
absl::Status ReadLine(absl::string_view line) {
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
  return ReadArguments({&argument, 1});
}

absl::Status ReadFlagFile(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadTextFile(path);
  if (!text.ok()) return text.status();
  int number = 0;
  for (absl::string_view line : absl::StrSplit(*text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (const absl::Status status = ReadLine(line); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, " line ", number, ": ", status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Invocation> ParseFlags(std::span<const std::string> arguments,
                                      std::span<const std::string> environment) {
  const auto read_overrides = [&] {
    const absl::Status status = ReadEnvironment(environment);
    return status.ok() ? ReadArguments(arguments) : status;
  };
  absl::Status status = read_overrides();
  if (const std::string path = absl::GetFlag(FLAGS_flagfile); status.ok() && !path.empty()) {
    status = ReadFlagFile(path);
    status.Update(read_overrides());
  }
  if (!status.ok()) return status;
  return FromFlags();
}

std::string Usage() {
  return "Usage: ambit-server [FLAGS]\n\n"
         "Tells game servers which entities each player should be sent, over gRPC.\n"
         "A flag such as --max_worlds can also be set as AMBIT_MAX_WORLDS. Defaults are "
         "shown.\n\n" +
         DescribeFlags(kThisFile);
}

}  // namespace ambit::service
