#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/cord.h"
#include "recording/format.h"
#include "relevancy/world.h"
#include "service/log.h"
#include "service/metrics.h"
#include "service/options.h"

namespace ambit::service {

// Writes every world's recording, on a thread of its own. Only Flush and the destructor wait for
// the disk. A recording that cannot go on stops, with a log line and a metric. Thread-safe.
class Recorder {
  struct File;

 public:
  // One world's file, which ends when this is destroyed. It must not outlive the Recorder.
  class Recording {
   public:
    Recording(Recorder& recorder, std::shared_ptr<File> file)
        : recorder_(recorder), file_(std::move(file)) {}
    Recording(const Recording&) = delete;
    ~Recording();

    // `request` is the encoded TickRequest that `world` has just applied.
    void Append(const relevancy::World& world, WriterId writer, const absl::Cord& request);
    void Append(recording::Frame frame);
    // Ends the file with the request that made the server drop the world.
    void EndWithDrop(const absl::Cord& request);

   private:
    Recorder& recorder_;
    const std::shared_ptr<File> file_;
    bool ended_ = false;
  };

  static constexpr size_t kMaxBacklogBytes = size_t{256} << 20;

  // Makes the directory if it is missing, and says whether files can be made in it.
  static absl::Status Prepare(const std::string& directory);

  Recorder(const ServerOptions& options, Metrics& metrics,
           size_t max_backlog_bytes = kMaxBacklogBytes);

  // `name` is a valid name for a world. `map` is the PutMapRequest of the one that `config` names.
  std::unique_ptr<Recording> Begin(const std::string& name, std::uint64_t epoch,
                                   const WorldConfig& config, const absl::Cord& map = {});

  // Returns once nothing is left to write.
  void Flush();

 private:
  struct Job {
    std::shared_ptr<File> file;
    recording::Frame frame;
  };

  // Refuses no first or last frame, and the rest only if the disk is too far behind.
  bool Enqueue(Job job);
  void WriteQueue();
  void Prune();
  void Write(File& file, const recording::Frame& frame);
  void Stop(File& file, RecordingStop cause, const std::string& message);

  const std::string directory_;
  const size_t max_file_bytes_;
  const size_t max_directory_bytes_;
  const size_t max_backlog_bytes_;
  const Log log_;
  Metrics& metrics_;

  // Only for the writer's thread.
  bool grew_ = true;  // Or a file was closed, since the directory was last pruned.
  std::chrono::steady_clock::time_point next_pruning_;

  std::mutex mutex_;  // Never held while writing.
  std::condition_variable written_;
  std::vector<Job> queue_;
  size_t backlog_bytes_ = 0;  // Queued or being written.
  std::jthread writer_;
};

}  // namespace ambit::service
