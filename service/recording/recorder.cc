#include "service/recording/recorder.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <filesystem>
#include <new>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "recording/writer.h"
#include "service/recording/directory.h"

namespace ambit::service {
namespace {

using recording::EndFrame;
using recording::Frame;
using recording::FrameKind;

// The writer looks for work this often, since waking it would cost each tick a system call.
constexpr std::chrono::milliseconds kPeriod(50);

bool IsOfPlay(const Frame& frame) {
  return frame.kind == FrameKind::kTick || frame.kind == FrameKind::kJoin ||
         frame.kind == FrameKind::kLeave;
}

size_t BacklogBytes(const Frame& frame) { return 256 + frame.payload.size(); }

}  // namespace

struct Recorder::File {
  File(std::string name, std::string path, size_t most_bytes)
      : world(std::move(name)), writer(std::move(path), most_bytes) {}

  const std::string world;
  std::atomic<bool> stopped = false;
  recording::Writer writer;  // Only for the Recorder's thread.
};

Recorder::Recording::~Recording() {
  if (!ended_) recorder_.Enqueue({file_, EndFrame(recording::kWorldEnded)});
}

void Recorder::Recording::Append(const relevancy::World& world, WriterId writer,
                                 const absl::Cord& request) {
  if (ended_ || file_->stopped) return;
  Append({FrameKind::kTick, world.tick(), recording::Hashes::OfAnswer(world.result()), request,
          writer});
}

void Recorder::Recording::Append(Frame frame) {
  if (ended_ || file_->stopped || recorder_.Enqueue({file_, std::move(frame)})) return;
  ended_ = true;
  recorder_.Enqueue({file_, EndFrame(recording::kBacklog)});
}

void Recorder::Recording::EndWithDrop(const absl::Cord& request) {
  if (std::exchange(ended_, true)) return;
  recorder_.Enqueue({file_, recording::DropFrame(request)});
}

absl::Status Recorder::Prepare(const std::string& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (!error && access(directory.c_str(), W_OK | X_OK) == 0) return absl::OkStatus();
  if (!error) error.assign(errno, std::generic_category());
  return absl::FailedPreconditionError(
      absl::StrCat("cannot write in ", directory, ": ", error.message()));
}

Recorder::Recorder(const ServerOptions& options, Metrics& metrics, size_t max_backlog_bytes)
    : directory_(options.record_dir),
      max_file_bytes_(options.max_recording_bytes),
      max_directory_bytes_(options.max_record_dir_bytes),
      max_backlog_bytes_(max_backlog_bytes),
      log_(options.log_level),
      metrics_(metrics),
      writer_([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any timer;
        std::unique_lock lock(mutex);
        for (bool last = false; !last;) {
          last = timer.wait_for(lock, stop, kPeriod, [&] { return stop.stop_requested(); });
          WriteQueue();
          if (last || std::chrono::steady_clock::now() >= next_pruning_) Prune();
        }
      }) {}

std::unique_ptr<Recorder::Recording> Recorder::Begin(const std::string& name, std::uint64_t epoch,
                                                     const WorldConfig& config,
                                                     const absl::Cord& map) {
  auto file = std::make_shared<File>(name, RecordingPath(directory_, name, epoch), max_file_bytes_);
  Enqueue({file, recording::WorldFrame(name, config)});
  if (!map.empty()) Enqueue({file, {.kind = FrameKind::kMap, .payload = map}});
  return std::make_unique<Recording>(*this, std::move(file));
}

bool Recorder::Enqueue(Job job) {
  const std::lock_guard lock(mutex_);
  if (IsOfPlay(job.frame) && backlog_bytes_ > max_backlog_bytes_) return false;
  backlog_bytes_ += BacklogBytes(job.frame);
  queue_.push_back(std::move(job));
  return true;
}

void Recorder::Flush() {
  std::unique_lock lock(mutex_);
  written_.wait(lock, [&] { return backlog_bytes_ == 0; });
}

void Recorder::WriteQueue() {
  std::vector<Job> jobs;
  {
    const std::lock_guard lock(mutex_);
    jobs.swap(queue_);
  }
  grew_ |= !jobs.empty();
  for (Job& job : jobs) {
    try {
      if (!job.file->stopped) Write(*job.file, job.frame);
    } catch (const std::bad_alloc&) {
      Stop(*job.file, RecordingStop::kWriteError, "the server ran out of memory");
    }
    const size_t bytes = BacklogBytes(job.frame);
    job = {};
    const std::lock_guard lock(mutex_);
    backlog_bytes_ -= bytes;
  }
  written_.notify_all();
}

void Recorder::Prune() {
  if (max_directory_bytes_ == 0 || !std::exchange(grew_, false)) return;
  const auto began = std::chrono::steady_clock::now();
  for (const std::string& path : PruneRecordings(directory_, max_directory_bytes_)) {
    log_.Write(LogLevel::kInfo, "recording_deleted", {{"path", path}});
  }
  // A large directory is read less often, so that writing keeps nearly all of the thread.
  const auto now = std::chrono::steady_clock::now();
  next_pruning_ = now + std::chrono::seconds(1) + 20 * (now - began);
}

void Recorder::Write(File& file, const Frame& frame) {
  recording::Writer& writer = file.writer;
  if (frame.kind == FrameKind::kWorld) {
    if (const absl::Status status = writer.Create(); !status.ok())
      return Stop(file, RecordingStop::kWriteError, std::string(status.message()));
    log_.Write(LogLevel::kInfo, "recording_started",
               {{"world", file.world}, {"path", writer.path()}});
  }
  const size_t bytes_before = writer.bytes();
  const std::optional<recording::Writer::Stop> stop = writer.Write(frame);
  metrics_.CountRecordedBytes(writer.bytes() - bytes_before);
  if (stop && stop->at_size_limit) {
    Stop(file, RecordingStop::kSizeLimit, stop->message + " (--max_recording_bytes)");
  } else if (stop) {
    Stop(file, RecordingStop::kWriteError, stop->message);
  } else if (frame.kind == FrameKind::kEnd && frame.payload == recording::kBacklog) {
    Stop(file, RecordingStop::kBacklog, "the disk cannot keep up with the ticks");
  }
}

void Recorder::Stop(File& file, RecordingStop cause, const std::string& message) {
  file.writer.Close();
  file.stopped = true;
  metrics_.CountRecordingStop(cause);
  log_.Write(LogLevel::kWarning, "recording_stopped",
             {{"world", file.world},
              {"path", file.writer.path()},
              {"cause", Name(cause)},
              {"tick", file.writer.last_tick()},
              {"message", message}});
}

}  // namespace ambit::service
