#pragma once

#include <cstdint>

#include "relevancy/entities.h"
#include "spatial/pool.h"

namespace ambit::relevancy {

// What one connection remembers of one entity.
enum PairBit : std::uint32_t {
  kMember = 1,   // It is in the set.
  kNear = 2,     // It is an anchor that passes the range test,
  kLingers = 4,  // and only because it did so lately.
};

// One connection's PairBits by slot; an absent slot has none.
//
// Abseil's map would take two cache lines for each event and twice the memory, and these tables
// are most of a crowded world. So: one word a pair, linear probing, and no tombstones.
class PairTable {
 public:
  explicit PairTable(spatial::Pool* pool) : words_(pool) {}

  std::uint32_t Get(Slot slot) const {
    return words_.empty() ? 0 : words_[Probe(slot)] & kBitsMask;
  }
  // `bits` of 0 forgets the slot.
  void Set(Slot slot, std::uint32_t bits);

  void Prefetch(Slot slot) const { __builtin_prefetch(words_.data() + Home(slot)); }

  // Calls `visit(Slot, bits)` in no set order.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (const std::uint32_t word : words_) {
      if (word != 0) visit(SlotOf(word), word & kBitsMask);
    }
  }

  // Gives back memory if it is mostly empty.
  void Trim() {
    if (words_.size() > kSmallest && size_ < words_.size() / 8) Rehash();
  }

 private:
  static constexpr int kBits = 3;
  static constexpr std::uint32_t kBitsMask = (1 << kBits) - 1;
  static constexpr size_t kSmallest = 64;

  static Slot SlotOf(std::uint32_t word) { return Slot{word >> kBits}; }

  size_t Home(Slot slot) const {
    std::uint32_t hash = Raw(slot) * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    return hash * std::uint64_t{words_.size()} >> 32;
  }
  // Where `slot` is, or else the gap where it would go.
  size_t Probe(Slot slot) const {
    size_t i = Home(slot);
    while (words_[i] != 0 && SlotOf(words_[i]) != slot) i = (i + 1) & (words_.size() - 1);
    return i;
  }
  void Erase(size_t gap);
  void Rehash();

  spatial::PoolVector<std::uint32_t> words_;  // A power of two of them.
  std::uint32_t size_ = 0;
};

}  // namespace ambit::relevancy
