#pragma once

#include <span>
#include <vector>

#include "proto/changes.h"
#include "relevancy/audience.h"
#include "relevancy/state.h"
#include "relevancy/warnings.h"

namespace ambit::relevancy {

// Applies a tick's removals, puts and moves of entities, and casts suspicion on each verdict that
// they may change by other means than range.
//
// An entity is *affected* if its flags or links change, or it depends on one whose do. It is a
// suspect for all who may have had it before the edit, and all who may have it after.
class Editor {
 public:
  Editor(State& state, Warnings& warnings, size_t most_suspects)
      : state_(state), warnings_(warnings), audience_(state, most_suspects) {}

  // The calls of one tick, in order. The tracker's BeginStep comes before SuspectNewAudiences.
  void Apply(const Changes& changes);
  void SuspectNewAudiences() { audience_.SuspectAll(affected_.members()); }
  void EndTick();

  // What Apply did, until EndTick.
  std::span<const Slot> removed() const { return removed_; }
  std::span<const Slot> moved() const { return moved_; }  // kNoSlot for an unknown id.

 private:
  void RemoveAndPut(const Changes& changes);
  void Move(const Moves& moves);
  // Fills moved_, and returns whether each id is of an entity that has a position.
  bool LookUp(const std::vector<EntityId>& ids);
  bool ChangesRules(const Entity& entity);
  void Put(const Entity& entity);

  // Call Touch for each id whose rules will change, then BeginEdit, edit, and EndEdit.
  void Touch(EntityId id);
  void BeginEdit();
  void EndEdit();
  void Resolve(Slot slot);
  void MeasureDepths();

  State& state_;
  Warnings& warnings_;
  Audience audience_;
  Links links_;
  spatial::HandleSet<Slot> editing_;   // Affected by the edit at hand.
  spatial::HandleSet<Slot> affected_;  // By any edit of this tick.
  std::vector<Slot> removed_;
  std::vector<Slot> moved_;
  std::vector<Slot> last_moved_;
  std::vector<EntityId> moved_ids_;
  bool all_ordinary_ = false;  // What LookUp last returned.
  std::vector<Slot> newly_placed_;
};

}  // namespace ambit::relevancy
