// The order of a delta's lists. It depends on slots and leaders alone, never on which search or
// thread found an entity.
#pragma once

#include <cstdint>
#include <span>

#include "relevancy/entities.h"

namespace ambit::relevancy {

// Puts leaders before their followers. `leader` picks the chains as they are, or as they
// were before the tick. `keys` come from OrderKey, and end up as raw slots.
void SortLeadersFirst(const Entities& entities, Slot Node::* leader, std::span<std::uint32_t> keys);

inline std::uint32_t OrderKey(Slot slot, std::uint8_t depth) {
  return std::uint32_t{depth} << kSlotBits | Raw(slot);
}

}  // namespace ambit::relevancy
