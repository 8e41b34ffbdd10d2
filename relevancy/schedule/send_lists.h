#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ambit/deltas.h"
#include "base/pool.h"

namespace ambit::relevancy {

// The lists that the schedule adds to one tick's deltas, end to end.
class SendLists {
 public:
  explicit SendLists(Pool& pool)
      : updates_(&pool), first_updates_(&pool), left_unsent_(&pool), sent_bytes_(&pool) {}

  // A tick goes: Clear; for each connection, what it is sent and then EndDelta; Finish.
  void Clear();
  void AddUpdate(EntityId id) { updates_.push_back(id); }
  void AddFirstUpdate(EntityId id) { first_updates_.push_back(id); }  // Besides AddUpdate.
  void AddLeftUnsent(EntityId id) { left_unsent_.push_back(id); }
  size_t update_count() const { return updates_.size(); }
  // It may be left out if nothing was added since the last.
  void EndDelta(const ConnectionDelta& delta) {
    deltas_.push_back(delta);
    ends_.push_back(
        {updates_.size(), first_updates_.size(), left_unsent_.size(), delta.connection});
  }
  // Replaces `deltas` with those that were ended. Their lists are valid until Clear.
  void Finish(std::vector<ConnectionDelta>& deltas);

  // For a debugger: the size of each update, which only ForEachSent needs.
  void NoteBytes(std::uint32_t bytes) { sent_bytes_.push_back(bytes); }
  // Calls `visit(ConnectionId, ids, bytes)` with each connection's updates.
  template <typename Visit>
  void ForEachSent(Visit visit) const {
    size_t begin = 0;
    for (size_t i = 0; i < ends_.size(); begin = ends_[i++].updates) {
      const size_t count = ends_[i].updates - begin;
      visit(ends_[i].connection, std::span(updates_).subspan(begin, count),
            std::span(sent_bytes_).subspan(begin, count));
    }
  }

 private:
  // Where each of a delta's lists ends.
  struct Ends {
    size_t updates = 0;
    size_t first_updates = 0;
    size_t left_unsent = 0;
    ConnectionId connection = 0;
  };

  std::vector<ConnectionDelta> deltas_;
  std::vector<Ends> ends_;
  PoolVector<EntityId> updates_;
  PoolVector<EntityId> first_updates_;
  PoolVector<EntityId> left_unsent_;
  PoolVector<std::uint32_t> sent_bytes_;
};

}  // namespace ambit::relevancy
