#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/changes.h"
#include "relevancy/rules/rules.h"
#include "relevancy/schedule/chooser.h"
#include "relevancy/schedule/forcing.h"
#include "relevancy/schedule/owed_updates.h"
#include "relevancy/schedule/pacer.h"
#include "relevancy/schedule/ranking.h"
#include "relevancy/store/tick_data.h"

namespace ambit::relevancy {

// The stage that says what to send each connection now, as docs/schedule.md gives it. It changes no
// set. The Pacer releases entities, which makes them owed; the Chooser lists those that are ready.
class Schedule {
 public:
  Schedule(const WorldConfig& config, const Rules& rules, const Entities& entities,
           const Connections& connections, const Sets& sets, const spatial::Tracker& tracker,
           Pool& pool);

  // Before Run: pairs that were lingering, and may not be now.
  void Reconsider(std::span<const PairSlots> pairs) {
    for (const PairSlots pair : pairs) owed_.TakeBack(pair);
  }
  // Likewise: pairs that were out of sight, whose first updates go with the forced ones.
  void NoteRevealed(std::span<const PairSlots> pairs) { forcing_.NoteRevealed(pairs); }
  // `deltas` match `set_changes`. Adds the schedule's lists to them, and adds a delta for each
  // other connection that has updates. The lists are valid until the next call.
  void Run(const Changes& changes, const Applied& applied, std::span<const SetChange> set_changes,
           const Turn& turn, std::vector<ConnectionDelta>& deltas);
  void RestartClock(WriterSlot writer) { pacer_.RestartClock(writer); }

  // The rest is for a debugger. Without KeepAccounts, nothing has been sent or is owed since a
  // time.
  void KeepAccounts() { chooser_.KeepAccounts(); }
  // Calls `visit(ConnectionId, ids, bytes)` with each connection's updates of the last tick.
  template <typename Visit>
  void ForEachSent(Visit visit) const {
    if (chooser_.keeps_accounts()) lists_.ForEachSent(visit);
  }
  const Readiness& readiness() const { return readiness_; }
  double priority(EntitySlot slot) const { return ranking_.priority(slot); }
  double max_frequency(EntitySlot slot) const { return pacer_.max_frequency(slot); }
  const OwedUpdates& owed() const { return owed_; }
  double now(ConnectionSlot slot) const { return pacer_.now(sets_[slot].writer); }
  std::uint32_t update_bytes(EntitySlot slot) const { return chooser_.update_bytes(slot); }

 private:
  void TellPacer(const Changes& changes, const Applied& applied);
  void ChooseWhomToServe(std::span<const SetChange> set_changes, const Turn& turn);
  void NoteLosses(std::span<const Loss> losses, double now);
  void ForgetTies(const Applied& applied);
  void UpdateMembers(const SetChange& change, double now);

  const Entities& entities_;
  const Connections& connections_;
  const Sets& sets_;

  Pacer pacer_;
  OwedUpdates owed_;
  Readiness readiness_;
  Ranking ranking_;
  Forcing forcing_;
  SendLists lists_;
  Chooser chooser_;

  // Of the tick at hand.
  HandleSet<EntitySlot> retied_;
  std::vector<ConnectionSlot> to_serve_;
};

}  // namespace ambit::relevancy
