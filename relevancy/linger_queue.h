#pragma once

#include <cstdint>

#include "relevancy/connections.h"
#include "relevancy/fifo.h"
#include "spatial/pool.h"

namespace ambit::relevancy {

// The whole world's pairs that have begun to linger, oldest first: which connections to wake, and
// which may hold an entity that no search finds. One that stops early stays until its time is up.
class LingerQueue {
 public:
  LingerQueue(double linger_seconds, spatial::Pool& pool)
      : linger_seconds_(linger_seconds), queue_(&pool) {}

  // `since` never goes back.
  void Push(Seat seat, Slot slot, double since) {
    std::uint64_t& latest = latest_.Reach(slot);
    queue_.Push({since, latest, seat});
    latest = first_ + queue_.items().size() - 1;
  }

  // Takes out the pairs whose time is up, and calls `visit(Seat)` for each.
  template <typename Visit>
  void Expire(double now, Visit visit) {
    queue_.PopWhile([&](const Item& item) {
      if (now - item.since < linger_seconds_) return false;
      visit(item.seat);
      ++first_;
      return true;
    });
  }

  template <typename Visit>
  void ForEachSeat(Slot slot, Visit visit) const {
    if (Raw(slot) >= latest_.size()) return;
    const std::span<const Item> items = queue_.items();
    for (std::uint64_t n = latest_[slot]; n >= first_; n = items[n - first_].earlier) {
      visit(items[n - first_].seat);
    }
  }

 private:
  struct Item {
    double since;
    std::uint64_t earlier;  // The number of the item before it for the same slot.
    Seat seat;
  };

  double linger_seconds_;
  Fifo<Item> queue_;
  std::uint64_t first_ = 1;  // The number of the front item.
  spatial::Table<Slot, std::uint64_t> latest_;
};

}  // namespace ambit::relevancy
