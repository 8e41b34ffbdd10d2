#include "spatial/quadtree.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ambit::spatial {
namespace {

// Far enough apart that an entry pacing over a border does not split and merge a node each time.
constexpr std::uint32_t kSplitAbove = 64;
constexpr std::uint32_t kMergeAt = 32;

}  // namespace

struct Quadtree::Square {
  double x = 0;
  double y = 0;
  double half = 0;

  int Quadrant(const Vector3& point) const {
    return (point.x >= x ? 1 : 0) | (point.y >= y ? 2 : 0);
  }
  Square Quarter(int quadrant) const {
    return {x + half * ((quadrant & 1) - 0.5), y + half * ((quadrant >> 1) - 0.5), half / 2};
  }
};

Quadtree::Quadtree(double smallest_size, Offsets& offsets, Pool& pool)
    : smallest_half_(std::ldexp(1, std::ilogb(smallest_size))),
      root_half_(smallest_half_),
      offsets_(offsets),
      pool_(pool) {
  nodes_.Reach(kRoot);
  buckets_.Reach(kRoot, &pool_);
}

Quadtree::NodeId Quadtree::NewChildren() {
  if (free_children_.empty()) {
    const auto children = static_cast<NodeId>(nodes_.size());
    nodes_.Reach(Child(children, 3));
    buckets_.Reach(Child(children, 3), &pool_);
    return children;
  }
  const NodeId children = free_children_.back();
  free_children_.pop_back();
  return children;
}

bool Quadtree::Holds(const Vector3& point) const {
  return std::max(std::abs(point.x), std::abs(point.y)) < root_half_;
}

void Quadtree::Grow() {
  root_half_ *= 2;
  if (nodes_[kRoot].children == kNone<NodeId>) return;
  // Each quarter that has children becomes the innermost quarter of the one that takes its place.
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const NodeId quarter = Child(nodes_[kRoot].children, quadrant);
    if (nodes_[quarter].children == kNone<NodeId>) continue;
    const NodeId children = NewChildren();
    nodes_[Child(children, 3 - quadrant)] = nodes_[quarter];
    nodes_[quarter].children = children;
  }
}

void Quadtree::Insert(const Entry& entry) {
  while (!Holds(entry.home)) Grow();
  NodeId node = kRoot;
  Square square{.half = root_half_};
  while (true) {
    if (nodes_[node].children == kNone<NodeId>) {
      if (nodes_[node].count < kSplitAbove || square.half <= smallest_half_) break;
      Split(node, square);
    }
    ++nodes_[node].count;
    const int quadrant = square.Quadrant(entry.home);
    node = Child(nodes_[node].children, quadrant);
    square = square.Quarter(quadrant);
  }
  ++nodes_[node].count;
  buckets_[node].Add(entry, offsets_);
}

void Quadtree::Split(NodeId leaf, const Square& square) {
  const NodeId children = NewChildren();
  nodes_[leaf].children = children;
  const Bucket entries = std::exchange(buckets_[leaf], Bucket(&pool_));
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    const NodeId child = Child(children, square.Quadrant(entries[i].home));
    ++nodes_[child].count;
    buckets_[child].Add(entries[i], offsets_);
  }
}

void Quadtree::Remove(const Entry& entry) {
  NodeId node = kRoot;
  Square square{.half = root_half_};
  while (nodes_[node].children != kNone<NodeId>) {
    if (nodes_[node].count <= kMergeAt) {
      Merge(node, buckets_[node]);
      break;
    }
    --nodes_[node].count;
    const int quadrant = square.Quadrant(entry.home);
    node = Child(nodes_[node].children, quadrant);
    square = square.Quarter(quadrant);
  }
  --nodes_[node].count;
  buckets_[node].Remove(entry.key, offsets_);
}

void Quadtree::Replace(const Entry& old, const Entry& entry) {
  NodeId node = kRoot;
  Square square{.half = root_half_};
  for (bool together = Holds(entry.home); together;) {
    if (nodes_[node].children == kNone<NodeId>) return buckets_[node].Replace(entry, offsets_);
    const int quadrant = square.Quadrant(entry.home);
    together = quadrant == square.Quadrant(old.home);
    node = Child(nodes_[node].children, quadrant);
    square = square.Quarter(quadrant);
  }
  Remove(old);
  Insert(entry);
}

void Quadtree::Merge(NodeId node, Bucket& into) {
  const NodeId children = std::exchange(nodes_[node].children, kNone<NodeId>);
  if (children == kNone<NodeId>) return;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const NodeId child = Child(children, quadrant);
    Merge(child, into);
    const Bucket entries = std::exchange(buckets_[child], Bucket(&pool_));
    for (std::uint32_t i = 0; i < entries.size(); ++i) into.Add(entries[i], offsets_);
    nodes_[child].count = 0;
  }
  free_children_.push_back(children);
}

template <typename Visit>
void Quadtree::ForEachLeaf(NodeId node, const Square& square, const Window& window,
                           Visit& visit) const {
  const NodeId children = nodes_[node].children;
  if (children == kNone<NodeId>) {
    const Rect cell = Rect::Around({square.x, square.y}, square.half);
    if (nodes_[node].count > 0 && !window.Misses(cell)) visit(buckets_[node], cell);
    return;
  }
  const Rect& rect = window.bounds();
  const bool west = rect.min_x < square.x, east = rect.max_x >= square.x;
  const bool south = rect.min_y < square.y, north = rect.max_y >= square.y;
  if (west && south) ForEachLeaf(Child(children, 0), square.Quarter(0), window, visit);
  if (east && south) ForEachLeaf(Child(children, 1), square.Quarter(1), window, visit);
  if (west && north) ForEachLeaf(Child(children, 2), square.Quarter(2), window, visit);
  if (east && north) ForEachLeaf(Child(children, 3), square.Quarter(3), window, visit);
}

void Quadtree::Query(const Window& window, std::vector<Run>& runs) const {
  auto visit = [&](const Bucket& bucket, const Rect&) { runs.push_back(bucket.run()); };
  ForEachLeaf(kRoot, {.half = root_half_}, window, visit);
}

void Quadtree::Outline(const Rect& rect, std::vector<Rect>& cells) const {
  auto visit = [&](const Bucket&, const Rect& cell) { cells.push_back(cell); };
  ForEachLeaf(kRoot, {.half = root_half_}, Window(rect), visit);
}

}  // namespace ambit::spatial
