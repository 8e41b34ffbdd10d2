#include "recording/hashes.h"

#include <algorithm>
#include <initializer_list>

namespace ambit::recording {
namespace {

std::uint64_t SumOf(std::span<const EntityId> ids) {
  std::uint64_t sum = 0;
  for (const EntityId id : ids) sum += ChecksumTerm(id);
  return sum;
}

std::uint64_t SumOfLeaves(const ConnectionDelta& delta) {
  std::uint64_t sum = 0;
  for (size_t i = 0; i < std::min(delta.left.size(), delta.left_reasons.size()); ++i) {
    sum += ChecksumTerm(ChecksumTerm(delta.left[i]) + static_cast<int>(delta.left_reasons[i]));
  }
  return sum;
}

std::uint64_t Chain(std::initializer_list<std::uint64_t> words) {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : words) hash = ChecksumTerm(hash + word);
  return hash;
}

}  // namespace

// A delta counts only toward the hashes that it has news for, so none depends on the others' lists.
Hashes Hashes::Of(std::span<const ConnectionDelta> deltas) {
  Hashes hashes;
  for (const ConnectionDelta& delta : deltas) {
    if (!delta.left.empty() || !delta.entered.empty()) {
      hashes.sets += Chain({delta.connection, SumOfLeaves(delta), SumOf(delta.entered),
                            delta.set_size, delta.set_checksum});
    }
    for (size_t i = 0; i < delta.signals.size(); ++i)
      hashes.signals += Chain({delta.connection, i, delta.signals[i]});
    if (!delta.updates.empty() || !delta.left_unsent.empty()) {
      hashes.schedule += Chain({delta.connection, SumOf(delta.updates), SumOf(delta.first_updates),
                                SumOf(delta.left_unsent)});
    }
  }
  return hashes;
}

void Hashes::AddTaken(std::span<const EntityId> entities,
                      std::span<const ConnectionId> connections) {
  if (!entities.empty() || !connections.empty())
    sets += Chain({SumOf(entities), SumOf(connections)});
}

std::uint64_t Version1Hash(std::span<const ConnectionDelta> deltas) {
  std::uint64_t hash = 0;
  for (const ConnectionDelta& delta : deltas) {
    hash += Chain({delta.connection, SumOfLeaves(delta), SumOf(delta.entered), delta.set_size,
                   delta.set_checksum, SumOf(delta.updates), SumOf(delta.first_updates),
                   SumOf(delta.left_unsent)});
  }
  return hash;
}

}  // namespace ambit::recording
