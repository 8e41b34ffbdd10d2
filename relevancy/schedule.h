#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "proto/changes.h"
#include "relevancy/editor.h"
#include "relevancy/judge.h"
#include "relevancy/ledger.h"
#include "relevancy/pacer.h"
#include "relevancy/state.h"

namespace ambit::relevancy {

// Says what to send each connection now. It reads a tick's changes and deltas, and changes no set.
class Schedule {
 public:
  explicit Schedule(State& state);

  void RemoveConnection(Seat seat) { ledger_.CloseAll(seat); }

  // `deltas` match `rulings`. Adds the schedule's lists to them, and adds a delta for each other
  // connection that has updates. The lists are valid until the next call.
  void Run(const Changes& changes, const Editor& editor, std::span<const Judge> judges,
           std::span<const Ruling> rulings, std::vector<ConnectionDelta>& deltas);

  const Ledger& ledger() const { return ledger_; }
  std::uint32_t update_bytes(Slot slot) const { return costs_[slot].update_bytes; }

 private:
  struct Cost {
    double priority = 0;
    std::uint32_t update_bytes = 0;
  };
  struct Candidate {
    bool own;
    double urgency;
    EntityId id;
    AccountId account;
  };
  // Where each of a delta's lists ends.
  struct Ends {
    size_t updates = 0;
    size_t first_updates = 0;
    size_t left_unsent = 0;
  };

  void Pace(const Changes& changes, const Editor& editor);
  void Book(const Judge& judge, const Ruling& ruling);
  void ListUpdates(Seat seat);
  // Each returns false once the budget is spent.
  bool ListAfterLeaders(AccountId id);
  bool List(AccountId id);
  bool IsHeldBack(const Account& account) const;
  void PointAtLists(std::span<ConnectionDelta> deltas) const;

  const State& state_;
  Pacer pacer_;
  Ledger ledger_;
  spatial::Table<Slot, Cost> costs_;

  std::vector<Seat> seats_;
  std::vector<ConnectionDelta> merged_;
  spatial::PoolVector<Candidate> candidates_;
  spatial::HandleSet<Slot> chain_;
  std::int64_t bytes_left_ = 0;
  bool listed_any_ = false;

  std::vector<Ends> ends_;
  spatial::PoolVector<EntityId> updates_;
  spatial::PoolVector<EntityId> first_updates_;
  spatial::PoolVector<EntityId> left_unsent_;
};

}  // namespace ambit::relevancy
