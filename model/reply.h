#pragma once

#include <algorithm>
#include <deque>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "base/scratch.h"
#include "model/changes.h"
#include "model/owned_delta.h"

namespace ambit {

// What the engine says to one tick, as in TickResponse. The deltas view memory of something else.
struct ReplyLists {
  void ClearLists();  // Keeps the memory for the next tick.

  std::vector<ConnectionDelta> deltas;  // Only connections with news, by ascending id.
  std::vector<Warning> warnings;
  std::vector<EntityId> taken_entities;
  std::vector<ConnectionId> taken_connections;
  std::vector<WriterStatus> writers;
  std::vector<Tombstone> handovers;
};

// The same, in a buffer that owns all that its deltas view.
class Reply : public ReplyLists {
 public:
  Reply() { Clear(); }

  void Clear();
  void Assign(const ReplyLists& lists);
  // Copies `piece`, and joins it to the last delta if that is of the same connection.
  void Add(const ConnectionDelta& piece);

 private:
  template <typename Item>
  std::span<const Item> Keep(std::span<const Item> items);

  Scratch scratch_;
  std::optional<std::pmr::monotonic_buffer_resource> lists_;
  size_t used_ = 0;
  std::deque<OwnedDelta> joined_;
};

// If `warnings` has one of its kind, this only adds to the count of that.
void AddWarning(Warning warning, std::vector<Warning>& warnings);

}  // namespace ambit
