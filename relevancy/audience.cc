#include "relevancy/audience.h"

namespace ambit::relevancy {

void Audience::SuspectAll(std::span<const Slot> slots) {
  if (slots.empty() || state_.connections.size() == 0) return;
  const Entities& entities = state_.entities;
  size_t pairs = 0;
  for (const Slot slot : slots) {
    if (entities[slot].reason == Reason::kRemoved) continue;
    const auto tell = [&](std::span<const Seat> seats) {
      for (const Seat seat : seats) {
        if (told_.Insert(seat)) state_.connections.Suspect(seat, slot);
      }
    };
    const size_t kept = seats_.size();
    AddEndingAt(slot, /*with_range=*/false);
    tell(std::span(seats_).subspan(kept));
    seats_.resize(kept);

    Slot step = slot;
    for (int link = 0; link < kMaxLinks && entities.links(step).private_to == 0; ++link) {
      step = entities[step].leader;
      if (step == kNoSlot) break;
      tell(EndingAtLeader(step));
    }
    pairs += told_.members().size();
    if (pairs > most_pairs_) throw spatial::OverBudget();
    told_.Clear();
  }
  spatial::Recycle(seats_);
  of_leader_.clear();
}

std::span<const Seat> Audience::EndingAtLeader(Slot leader) {
  const auto [it, added] = of_leader_.try_emplace(leader);
  auto& [begin, end] = it->second;
  if (added) {
    begin = seats_.size();
    AddEndingAt(leader, /*with_range=*/true);
    end = seats_.size();
  }
  return std::span(seats_).subspan(begin, end - begin);
}

void Audience::AddEndingAt(Slot slot, bool with_range) {
  const Entities& entities = state_.entities;
  const Connections& connections = state_.connections;
  const Node& node = entities[slot];
  const Links& links = entities.links(slot);
  const auto add = [&](Seat seat) { seats_.push_back(seat); };

  if (links.private_to != 0) {
    if (const Seat seat = connections.Find(links.private_to); seat != kNoSeat) add(seat);
    return;
  }

  if (node.named) connections.listing().ForEach(node.id, add);
  AddViewersOf(slot);
  for (const EntityId id : {links.instigator, links.controller, links.movement_base.entity}) {
    if (id != 0) AddViewersOf(entities.Find(id));
  }
  const auto chase = [&](auto link_of) {
    Slot reached = slot;
    for (int link = 0; link < kMaxLinks && reached != kNoSlot; ++link) {
      const EntityId next = link_of(entities.links(reached));
      if (next == 0) break;
      AddViewersOf(reached = entities.Find(next));
    }
  };
  chase([](const Links& of) { return of.owner; });
  if (node.flags.pawn) chase([](const Links& of) { return of.attach_parent.entity; });

  if (state_.IsPublic(slot)) {
    if (links.layer != 0) {
      connections.by_layer().ForEach(links.layer, add);
    } else {
      seats_.insert(seats_.end(), connections.all().begin(), connections.all().end());
    }
  } else if (node.reason == kDistanceTest) {
    for (const std::uint64_t group : links.groups) connections.by_group().ForEach(group, add);
    state_.lingering.ForEachSeat(slot, add);
    if (!with_range) return;
    eyes_.clear();
    state_.tracker.FindEyesAround(slot, eyes_);
    for (const spatial::EyeId eye : eyes_) add(connections.seat_of(eye));
  }
}

void Audience::AddViewersOf(Slot slot) {
  if (slot == kNoSlot || !state_.entities[slot].named) return;
  state_.connections.watching().ForEach(state_.entities[slot].id,
                                        [&](Seat seat) { seats_.push_back(seat); });
}

}  // namespace ambit::relevancy
