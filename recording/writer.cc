#include "recording/writer.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"

namespace ambit::recording {

absl::Status Writer::Create() {
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor_ < 0) return absl::ErrnoToStatus(errno, "cannot record to " + path_);
  flock(descriptor_, LOCK_EX);
  process_ = getpid();
  return absl::OkStatus();
}

std::optional<Writer::Stop> Writer::Write(const Frame& frame) {
  // A last frame that holds no tick always has room.
  constexpr size_t kEndBytes = 2 * kFrameHeaderBytes;
  const bool fits = frame.kind == FrameKind::kWorld ||
                    (frame.kind == FrameKind::kEnd && !frame.payload.StartsWith(kWorldDropped)) ||
                    bytes_ + kFrameHeaderBytes + frame.payload.size() + kEndBytes <= most_bytes_;
  std::optional<Stop> stop;
  if (getpid() != process_) {
    stop = {.message = "this process was forked, and only its parent records"};
  } else if (!Append(Encode(fits ? frame : EndFrame(kSizeLimit)))) {
    stop = {.message = std::generic_category().message(errno)};
  } else if (!fits) {
    stop = {true, absl::StrCat("the file would pass ", most_bytes_, " bytes")};
  } else if (frame.kind == FrameKind::kTick) {
    last_tick_ = frame.tick;
  }
  if (stop || frame.kind == FrameKind::kEnd) Close();
  return stop;
}

void Writer::Close() {
  if (is_open()) close(std::exchange(descriptor_, -1));
}

bool Writer::Append(absl::string_view bytes) {
  // A write past the process's limit on file size would end it with a signal.
  if (rlimit limit{};
      getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes_ + bytes.size() > limit.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes.remove_prefix(written);
    bytes_ += written;
  }
  return true;
}

}  // namespace ambit::recording
