#include "model/tombstones.h"

#include <algorithm>
#include <utility>

namespace ambit {

void Tombstones::Add(const Tombstone& tombstone, WriterId remover) {
  if (tombstone.generation <= Generation(tombstone.id, /*writer=*/0, /*with_kept=*/true)) return;
  Erase(tombstone.id);
  recent_[tombstone.id] = {tombstone.generation, remover};
}

void Tombstones::Erase(std::uint64_t id) {
  for (Removals* removals : {&recent_, &older_, &kept_}) removals->erase(id);
}

size_t Tombstones::Age(std::span<const WriterStatus> writers, size_t most) {
  if (empty()) return 0;
  bool all_heard = true, any_missing = false;
  for (const WriterStatus& one : writers) {
    if (one.state == WriterState::kPlaying) {
      std::uint64_t& then = ticks_.try_emplace(one.writer, one.tick).first->second;
      then = std::min(then, one.tick);
      all_heard &= one.tick >= then + 2;
    } else {
      ticks_.erase(one.writer);
      all_heard &= one.state == WriterState::kMissing;
      any_missing |= one.state == WriterState::kMissing;
    }
  }
  if (all_heard) {
    any_missing ? kept_.merge(older_) : void(kept_ = {});
    older_ = std::exchange(recent_, {});
    ticks_.clear();
  }
  size_t forgotten = 0;
  for (Removals* oldest : {&kept_, &older_, &recent_}) {
    if (recent_.size() + older_.size() + kept_.size() > most)
      forgotten += std::exchange(*oldest, {}).size();
  }
  return forgotten;
}

std::uint64_t Tombstones::Generation(std::uint64_t id, WriterId writer, bool with_kept) const {
  for (const Removals* removals : {&recent_, &older_, &kept_}) {
    if (removals == &kept_ && !with_kept) break;
    const auto found = removals->find(id);
    if (found != removals->end() && found->second.remover != writer)
      return found->second.generation;
  }
  return 0;
}

std::vector<Tombstone> Tombstones::List() const {
  std::vector<Tombstone> list;
  for (const Removals* removals : {&recent_, &older_, &kept_}) {
    for (const auto& [id, removal] : *removals) list.push_back({id, removal.generation});
  }
  std::ranges::sort(list, {}, &Tombstone::id);
  return list;
}

Warning HandoversForgotten(std::uint64_t count) {
  return {WarningKind::kHandoversForgotten, 0, count,
          "a writer has been away for more hand-overs than twice --max_entities, so the oldest are "
          "forgotten; start it afresh, or it may bring back copies that are out of date"};
}

}  // namespace ambit
