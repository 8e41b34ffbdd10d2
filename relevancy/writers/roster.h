#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "ambit/deltas.h"
#include "model/limits.h"
#include "relevancy/store/slots.h"

namespace ambit::relevancy {

// The writers that a world knows of: those that have joined, those that others say it had before a
// failover, and for as long as there is room, those that have departed.
class Roster {
 public:
  struct Writer {
    bool loading() const { return joined && status.state != WriterState::kPlaying; }

    WriterStatus status;  // Its state is unspecified once it has left by its own wish.
    WriterSlot slot;
    bool joined = false;
    bool rebuilds = false;        // It last joined with records from before.
    bool seen = false;            // It has played in this world, or departed from it.
    std::uint64_t departure = 0;  // Counts them. 0 while it has joined or is awaited.
  };

  struct Joined {
    std::vector<WriterSlot> reused;  // Their former writers are forgotten.
    // They were playing here, but have gone on without this world, as on another replica.
    std::vector<WriterId> outdated;
  };

  explicit Roster(const Limits& limits) : limits_(limits) {}

  // `known` is empty unless the writer rebuilds. A refusal changes nothing.
  absl::StatusOr<Joined> Join(WriterId id, std::span<const WriterStatus> known);
  void Depart(Writer& writer, bool missing);

  Writer* Find(WriterId id);  // Null if it is unknown.
  const Writer& operator[](WriterSlot slot) const { return writers_.at(ids_[slot]); }
  const std::map<WriterId, Writer>& all() const { return writers_; }
  int joined() const { return joined_; }
  bool Any(WriterState state) const;
  void List(std::vector<WriterStatus>& list) const;  // Replaces it. By ascending id.

 private:
  std::vector<WriterId> FindOutdated(WriterId id, std::span<const WriterStatus> known) const;
  Writer& Add(WriterId id, WriterState state, std::vector<WriterSlot>& reused);

  const Limits limits_;
  std::map<WriterId, Writer> writers_;
  Table<WriterSlot, WriterId> ids_;
  int joined_ = 0;
  std::uint64_t departures_ = 0;
};

}  // namespace ambit::relevancy
