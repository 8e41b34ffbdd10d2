#include "spatial/bucket.h"

#include <limits>

namespace ambit::spatial {
namespace {

constexpr double kUnused = std::numeric_limits<double>::quiet_NaN();

}  // namespace

Block::Block() { x.fill(kUnused); }

void Block::Set(std::uint32_t lane, const Entry& entry) {
  x[lane] = entry.home.x;
  y[lane] = entry.home.y;
  z[lane] = entry.home.z;
  reach[lane] = entry.reach;
  slack[lane] = entry.slack;
  key[lane] = entry.key;
}

void Bucket::Add(const Entry& entry, Offsets& offsets) {
  if (size_ % Block::kLanes == 0) blocks_.emplace_back();
  blocks_.back().Set(size_ % Block::kLanes, entry);
  if (entry.key >= offsets.size()) offsets.resize(entry.key + 1);
  offsets[entry.key] = size_++;
}

void Bucket::Remove(Key key, Offsets& offsets) {
  const std::uint32_t hole = offsets[key];
  const Entry last = (*this)[--size_];
  blocks_[hole / Block::kLanes].Set(hole % Block::kLanes, last);
  offsets[last.key] = hole;
  blocks_.back().x[size_ % Block::kLanes] = kUnused;
  if (size_ % Block::kLanes == 0) {
    blocks_.pop_back();
    Trim(blocks_, 2);
  }
}

}  // namespace ambit::spatial
