#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "recording/reader.h"

namespace ambit::recording {

// Plays a recording from its start, tick by tick, into an engine or a server.
class Player {
 public:
  // A world with the recording's config and map.
  class Target {
   public:
    virtual ~Target() = default;

    virtual absl::Status Join(WriterId writer, std::span<const WriterStatus> known_writers) = 0;
    virtual absl::Status Leave(WriterId writer) = 0;
    virtual absl::Status Tick(const RecordedTick& tick) = 0;
  };

  explicit Player(Reader reader) : reader_(std::move(reader)) {}

  // Plays the next tick, after the joins and leaves that came before it. Gives false if there is
  // none, or if it drops the target's world as it did the recorded one. Fails if the file is
  // damaged there, or the target refuses.
  absl::StatusOr<bool> Step(Target& target);

  const Reader& file() const { return reader_; }
  // Why the file holds less than the whole world, once that is known, or else empty.
  std::string warning() const { return reader_.warning() + dropped_again_; }

 private:
  Reader reader_;
  RecordedTick tick_;
  std::string dropped_again_;
};

}  // namespace ambit::recording
