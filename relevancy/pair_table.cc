#include "relevancy/pair_table.h"

#include <algorithm>
#include <bit>

namespace ambit::relevancy {

void PairTable::Set(Slot slot, std::uint32_t bits) {
  if (2 * size_t{size_} >= words_.size()) Rehash();
  const size_t i = Probe(slot);
  if (bits != 0) {
    size_ += words_[i] == 0 ? 1 : 0;
    words_[i] = Raw(slot) << kBits | bits;
  } else if (words_[i] != 0) {
    Erase(i);
  }
}

void PairTable::Erase(size_t gap) {
  --size_;
  const size_t mask = words_.size() - 1;
  for (size_t i = (gap + 1) & mask; words_[i] != 0; i = (i + 1) & mask) {
    // A word moves back into the gap unless that would put it before its home.
    if (((i - Home(SlotOf(words_[i]))) & mask) >= ((i - gap) & mask)) {
      words_[gap] = words_[i];
      gap = i;
    }
  }
  words_[gap] = 0;
}

void PairTable::Rehash() {
  spatial::PoolVector<std::uint32_t> old(std::max(kSmallest, std::bit_ceil(3 * size_t{size_})), 0,
                                         words_.get_allocator());
  old.swap(words_);
  for (const std::uint32_t word : old) {
    if (word != 0) words_[Probe(SlotOf(word))] = word;
  }
}

}  // namespace ambit::relevancy
