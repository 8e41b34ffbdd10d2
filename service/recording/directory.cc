#include "service/recording/directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <tuple>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "recording/format.h"

namespace ambit::service {
namespace {

namespace fs = std::filesystem;

bool HasRecordingsName(const fs::path& path) {
  static const std::regex name(R"(\d{8}T\d{6}Z-[\w.-]{1,128}-\d+\.ambit)");
  return std::regex_match(path.filename().string(), name);
}

int OpenIfRecording(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  std::string start(recording::kSignature.size(), '\0');
  if (file < 0 || (read(file, start.data(), start.size()) > 0 && start == recording::kSignature))
    return file;
  close(file);
  return -1;
}

}  // namespace

// A name has no slash, and with the time in front it is never hidden, "..", or taken for a flag.
std::string RecordingPath(const std::string& directory, const std::string& world,
                          std::uint64_t epoch) {
  const std::string now = absl::FormatTime("%Y%m%dT%H%M%SZ", absl::Now(), absl::UTCTimeZone());
  return fs::path(directory) / absl::StrCat(now, "-", world, "-", epoch, ".ambit");
}

std::vector<std::string> PruneRecordings(const std::string& directory, size_t most_bytes) {
  std::vector<std::tuple<time_t, long, std::string, size_t>> oldest_first;
  size_t total = 0;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const int file = HasRecordingsName(entry->path()) ? OpenIfRecording(entry->path()) : -1;
    if (file < 0) continue;
    if (struct stat about{}; fstat(file, &about) == 0 && S_ISREG(about.st_mode)) {
      oldest_first.emplace_back(about.st_mtim.tv_sec, about.st_mtim.tv_nsec, entry->path(),
                                about.st_size);
      total += about.st_size;
    }
    close(file);
  }
  std::ranges::sort(oldest_first);

  std::vector<std::string> deleted;
  for (const auto& [seconds, nanoseconds, path, bytes] : oldest_first) {
    if (total <= most_bytes) break;
    const int file = OpenIfRecording(path);
    if (file < 0) continue;
    const absl::Cleanup closer = [file] { close(file); };
    if (flock(file, LOCK_EX | LOCK_NB) != 0 || unlink(path.c_str()) != 0) continue;
    total -= bytes;
    deleted.push_back(path);
  }
  return deleted;
}

}  // namespace ambit::service
