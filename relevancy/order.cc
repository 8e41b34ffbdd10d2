#include "relevancy/order.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "spatial/kernels.h"

namespace ambit::relevancy {
namespace {

// Depth cannot order entities past the link limit, which a viewer's rows can still let in. In a
// loop some follower has to come first.
void SortByChasing(const Entities& entities, Slot Node::* leader, std::span<std::uint32_t> slots) {
  absl::flat_hash_set<std::uint32_t> unplaced(slots.begin(), slots.end());
  std::vector<std::uint32_t> sorted;
  for (const std::uint32_t start : slots) {
    const size_t chain = sorted.size();
    for (std::uint32_t slot = start; unplaced.erase(slot) != 0;) {
      sorted.push_back(slot);
      slot = Raw(entities[Slot{slot}].*leader);
    }
    std::ranges::reverse(std::span(sorted).subspan(chain));
  }
  std::ranges::copy(sorted, slots.begin());
}

}  // namespace

void SortLeadersFirst(const Entities& entities, Slot Node::* leader,
                      std::span<std::uint32_t> keys) {
  spatial::Sort(keys);
  size_t too_deep = 0;
  for (std::uint32_t& key : keys) {
    too_deep += key >> kSlotBits == kTooDeep ? 1 : 0;
    key &= (1 << kSlotBits) - 1;
  }
  if (too_deep > 1) SortByChasing(entities, leader, keys.last(too_deep));
}

}  // namespace ambit::relevancy
