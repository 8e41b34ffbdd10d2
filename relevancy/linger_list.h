#pragma once

#include <cstdint>

#include "relevancy/entities.h"
#include "spatial/pool.h"
#include "spatial/prefetch.h"

namespace ambit::relevancy {

// The entities that linger for one connection, oldest first. Nearly all stay until their time is
// up, so one that stops early is not looked for: it is skipped when its turn comes.
class LingerList {
 public:
  explicit LingerList(spatial::Pool* pool) : items_(pool), stopped_(pool) {}

  bool empty() const { return front_ == items_.size(); }

  // `since` never goes back.
  void Start(Slot slot, double since) { items_.push_back({since, slot}); }
  void StopEarly(Slot slot) { ++stopped_[slot]; }

  // Takes out those that have lingered for `seconds`, and calls `visit(Slot)` for each.
  template <typename Visit>
  void Expire(double now, double seconds, Visit visit) {
    for (; !empty() && now - items_[front_].since >= seconds; ++front_) {
      const auto stopped = stopped_.find(items_[front_].slot);
      if (stopped == stopped_.end()) {
        visit(items_[front_].slot);
      } else if (--stopped->second == 0) {
        stopped_.erase(stopped);
      }
    }
    if (2 * front_ <= items_.size()) return;
    items_.erase(items_.begin(), items_.begin() + std::exchange(front_, 0));
    spatial::Trim(items_, 64);
  }

  // Asks the CPU for what Expire and Start will touch.
  void Prefetch() const {
    spatial::PrefetchLine(items_.data() + front_);
    spatial::PrefetchLine(items_.data() + items_.size());
    if (!stopped_.empty()) stopped_.prefetch(Slot{});
  }

  // Calls `visit(Slot)` for each that lingers, and some that have stopped.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (size_t i = front_; i < items_.size(); ++i) visit(items_[i].slot);
  }

 private:
  struct Item {
    double since;
    Slot slot;
  };

  spatial::PoolVector<Item> items_;
  size_t front_ = 0;
  spatial::PoolMap<Slot, std::uint32_t> stopped_;  // How many of a slot's oldest items are void.
};

}  // namespace ambit::relevancy
