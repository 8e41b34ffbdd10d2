// The Tracker's points, and the step as a whole.
#include "spatial/tracker.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ambit::spatial {
namespace {

// A mover that has not moved for this many steps becomes still.
constexpr std::uint32_t kIdleSteps = 64;

// With less work than this, waking other threads costs more than it saves.
constexpr size_t kMovesWorthThreads = 16'384;
constexpr size_t kAnchorsWorthThreads = 512;

constexpr int kSmallestMagnitude = -12;

int Magnitude(double radius_squared) {
  return std::max(std::ilogb(radius_squared) >> 1, kSmallestMagnitude) - kSmallestMagnitude;
}

}  // namespace

Tracker::Tracker(const TrackerOptions& options, Pool& pool, Workers& workers)
    : metric_(options.up_axis, options.leave_margin),
      pool_(pool),
      workers_(workers),
      point_catalog_(options.index, pool),
      typical_radius_(options.typical_radius),
      eye_catalog_(options.index, pool),
      far_pairs_(&pool) {
  for (int thread = 0; thread < workers.threads(); ++thread) scratch_.emplace_back(&pool);
}

void Tracker::Put(PointId id, const Vector3& position, double radius_squared, bool flat) {
  Point& point = points_.Reach(id);
  layers_.Reach(id);
  if (!point.present || point.radius_squared != radius_squared || point.flat != flat) {
    Count(point, -1);
    point.present = true;
    point.radius_squared = radius_squared;
    point.flat = flat;
    Count(point, +1);
    Recast(id);
  }
  MoveOne(id, position, scratch_[0]);
}

void Tracker::SetAnchor(PointId id, std::optional<Layer> layer) {
  Point& point = points_[id];
  if (point.anchor == layer.has_value() && layers_[id] == layer.value_or(0)) return;
  Count(point, -1);
  point.anchor = layer.has_value();
  layers_[id] = layer.value_or(0);
  Count(point, +1);
  Recast(id);
}

void Tracker::Remove(PointId id) {
  SetAnchor(id, std::nullopt);
  points_[id].present = false;
  Recast(id);
}

void Tracker::Move(std::span<const PointId> ids, std::span<const double> xyz) {
  // Each share takes all the moves of its points, so that the last move of a point wins.
  const bool spread = ids.size() >= kMovesWorthThreads;
  const std::uint32_t shares = spread ? std::bit_floor(scratch_.size()) : 1;
  workers_.ForEach(shares, 1, spread, [&](size_t share, size_t, int thread) {
    constexpr size_t kLookAhead = 16;
    const auto mine = [&](PointId id) {
      return id != kNone<PointId> && (Raw(id) >> 8 & (shares - 1)) == share;
    };
    for (size_t i = 0; i < ids.size(); ++i) {
      if (i + kLookAhead < ids.size() && mine(ids[i + kLookAhead])) Prefetch(ids[i + kLookAhead]);
      if (mine(ids[i]))
        MoveOne(ids[i], {xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}, scratch_[thread]);
    }
  });
}

inline void Tracker::MoveOne(PointId id, const Vector3& to, Scratch& scratch) {
  Point& point = points_[id];
  if (point.position == to) return;
  const double stride = Distance(point.position, to) + kAbsoluteError;
  point.position = to;
  if (point.moved_in != step_) {
    point.moved_in = step_;
    point.stride = 0;
  }
  point.stride += stride;
  if (point.first_rider != kNone<EyeId>) scratch.ridden.push_back(id);
  if (point.anchor && scratch.moved.size() < wake_all_at()) scratch.moved.push_back(id);
  // The factor makes up for a stride so small that subtracting it would change nothing.
  point.slack_left = point.slack_left * (1 - 1e-15) - stride;
  if (point.slack_left < 0) MarkStale(id, scratch);
}

void Tracker::MarkStale(PointId id, Scratch& scratch) {
  if (points_[id].stale) return;
  points_[id].stale = true;
  scratch.stale.push_back(id);
}

void Tracker::Recast(PointId id) {
  points_[id].recast = true;
  MarkStale(id, scratch_[0]);
}

void Tracker::Count(const Point& point, int by) {
  if (!point.anchor || point.radius_squared == 0) return;
  radius_counts_[Magnitude(point.radius_squared)] += by;
  radius_counts_changed_ = true;
}

double Tracker::SlackFor(double stride, double radius, Key key) const {
  // Shells grow with the slack, and searches come round with stride / slack. The sum of the two
  // costs is least near the geometric mean of the stride and the radius.
  const std::uint32_t hash = (key * 0x9E3779B1U ^ step_) * 0x85EBCA6BU;
  const double stagger = 0.75 + hash * 0x1p-33;
  const double slack = std::min(kSlackFactor * stagger * std::sqrt(stride * radius), 1e13);
  return slack >= 3 * stride ? slack : 0;
}

void Tracker::BeginStep() {
  LearnTypicalRadius();
  RetireIdleMovers();
  for (Scratch& scratch : scratch_) {
    stale_.insert(stale_.end(), scratch.stale.begin(), scratch.stale.end());
    Recycle(scratch.stale);
  }
  WakeEyesAroundMovers();
  RefileEyes();
  RefileAnchors();
}

void Tracker::EndStep() {
  for (const PointId id : stale_) points_[id].stale = points_[id].recast = false;
  Recycle(stale_);
  Recycle(far_pairs_);
  awake_.Clear();
  all_awake_ = false;
  ++step_;
}

void Tracker::LearnTypicalRadius() {
  if (!std::exchange(radius_counts_changed_, false)) return;
  const auto commonest = std::ranges::max_element(radius_counts_);
  const double current = std::clamp(typical_radius_, 0x1p-12, 0x1p50);
  if (*commonest <= 2 * radius_counts_[Magnitude(current * current)]) return;
  const int magnitude = static_cast<int>(commonest - radius_counts_.begin());
  typical_radius_ = std::ldexp(1.25, magnitude + kSmallestMagnitude);
  eye_catalog_.Resize(kEyeCellRadii * typical_radius_);
}

void Tracker::RetireIdleMovers() {
  // An idle mover costs something only when shells are scanned, so an empty step can skip this.
  if (std::ranges::all_of(scratch_, [](const Scratch& s) { return s.moved.empty(); }) &&
      stirred_eyes_.empty()) {
    return;
  }
  const size_t visits = std::min<size_t>(movers_.size() / kIdleSteps + 1, 256);
  for (size_t n = 0; n < visits && !movers_.empty(); ++n) {
    if (++next_mover_ >= movers_.size()) next_mover_ = 0;
    const PointId id = movers_[next_mover_];
    Point& point = points_[id];
    if (point.anchor && step_ - point.moved_in < kIdleSteps) continue;
    if (point.anchor) MarkStale(id, scratch_[0]);
    point.listed = false;
    movers_[next_mover_] = movers_.back();
    movers_.pop_back();
  }
}

template <typename Visit>
void Tracker::SearchEyes(PointId id, Seek seek, SearchBuffers& buffers, Visit visit) const {
  if (!point_catalog_.filed(Raw(id))) return;
  const Shelf& shelf = point_catalog_.shelf(Raw(id));
  if (shelf.mute) return;
  const Probe probe{point_catalog_.entry(Raw(id)), seek, metric_.outer(), shelf.flat};
  eye_catalog_.Search(shelf.layer, probe, buffers,
                      [&](const Entry& eye, bool /*flat*/) { visit(EyeId{eye.key}); });
}

// Wakes the eyes whose shells hold a mover that moved or went stale. Past a few, finding them would
// cost more than scanning every eye.
void Tracker::WakeEyesAroundMovers() {
  size_t count = stale_.size();
  for (const Scratch& scratch : scratch_) count += scratch.moved.size();
  all_awake_ = count >= wake_all_at();

  const auto wake = [&](std::span<const PointId> ids) {
    if (all_awake_) return;
    for (const PointId id : ids) {
      SearchEyes(id, Seek::kWithin, scratch_[0].search, [&](EyeId eye) { awake_.Insert(eye); });
    }
  };
  wake(stale_);
  for (Scratch& scratch : scratch_) {
    wake(scratch.moved);
    scratch.moved.clear();
  }
}

void Tracker::RefileAnchors() {
  for (size_t i = 0; i < stale_.size(); ++i) {
    if (constexpr size_t kLookAhead = 4; i + kLookAhead < stale_.size()) {
      points_.Prefetch(stale_[i + kLookAhead]);
      point_catalog_.Prefetch(Raw(stale_[i + kLookAhead]));
    }
    Refile(stale_[i]);
  }
  if (eye_ids_.taken() == 0) return;

  workers_.ForEach(stale_.size(), 64, stale_.size() >= kAnchorsWorthThreads,
                   [&](size_t begin, size_t end, int thread) {
                     for (size_t i = begin; i < end; ++i) MeetEyes(stale_[i], scratch_[thread]);
                   });
  for (Scratch& scratch : scratch_) {
    for (const auto [id, point] : scratch.near_pairs) {
      Eye& eye = eyes_[id];
      if (!all_awake_) awake_.Insert(id);
      if (eye.needs_shell) continue;
      eye.shell.Add(eye.filed, point_catalog_.entry(Raw(point)), flat(point), metric_.outer());
    }
    far_pairs_.insert(far_pairs_.end(), scratch.far_pairs.begin(), scratch.far_pairs.end());
    Recycle(scratch.near_pairs);
    Recycle(scratch.far_pairs);
  }
}

// Unless it jumps, an anchor's new slack covers where it was before this step. So the shells that
// it joins see any rim that it crossed on the way.
void Tracker::Refile(PointId id) {
  Point& point = points_[id];
  const double radius = std::sqrt(point.radius_squared);
  const bool moved = point.moved_in == step_;
  const double slack = moved && !point.recast ? SlackFor(point.stride, radius, Raw(id)) : 0;
  point.recast |= moved && slack == 0;
  if (point.recast) {
    SearchEyes(id, Seek::kWithin, scratch_[0].search, [&](EyeId eye) {
      if (!eyes_[eye].jumped) far_pairs_.push_back({eye, id});
    });
  }
  if (!point.present) return point_catalog_.Unfile(Raw(id));

  Entry entry{metric_.Upright(point.position), radius, slack, Raw(id)};
  if (point.anchor) {
    // Small radii share a shelf: cells far below an eye's slack would be many and empty.
    const double size = std::max(radius, typical_radius_ / 2);
    point_catalog_.File(entry, {layers_[id], ReachClass(size), point.flat}, size);
    if (slack > 0 && !std::exchange(point.listed, true)) movers_.push_back(id);
  } else {
    entry.slack = typical_radius_ / 2;
    point_catalog_.File(entry, {.reach_class = ReachClass(typical_radius_), .mute = true},
                        2 * typical_radius_);
  }
  point.slack_left = entry.slack;
}

void Tracker::MeetEyes(PointId id, Scratch& scratch) const {
  SearchEyes(id, Seek::kNearRim, scratch.search,
             [&](EyeId eye) { scratch.near_pairs.push_back({eye, id}); });
  if (!points_[id].recast) return;
  SearchEyes(id, Seek::kWithin, scratch.search, [&](EyeId eye) {
    if (!eyes_[eye].jumped) scratch.far_pairs.push_back({eye, id});
  });
}

void Tracker::FindEyesAround(PointId id, std::vector<EyeId>& eyes) {
  SearchEyes(id, Seek::kWithin, scratch_[0].search, [&](EyeId eye) { eyes.push_back(eye); });
}

std::vector<Key> Tracker::FindPointsAround(const Rect& rect) const {
  std::vector<Key> points;
  point_catalog_.Gather(rect, points);
  return points;
}

std::vector<Rect> Tracker::Outline(const Rect& rect) const {
  std::vector<Rect> cells;
  point_catalog_.Outline(rect, cells);
  return cells;
}

}  // namespace ambit::spatial
