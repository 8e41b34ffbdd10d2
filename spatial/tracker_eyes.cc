// The Tracker's eyes.
#include <algorithm>
#include <cmath>

#include "spatial/tracker.h"

namespace ambit::spatial {

EyeId Tracker::AddEye(Layer layer, double scale, const Vector3& position) {
  const EyeId id = eye_ids_.Take();
  Eye& eye = eyes_.Reach(id, &pool_);
  eye.position = position;
  eye.filed = {.reach = scale, .key = Raw(id)};
  eye.layer = layer;
  eye.present = eye.jumped = true;
  stirred_eyes_.push_back(id);
  return id;
}

EyeId Tracker::AddEye(Layer layer, double scale, PointId ridden) {
  const EyeId id = AddEye(layer, scale, position(ridden));
  Eye& eye = eyes_[id];
  eye.ridden = ridden;
  eye.next_rider = std::exchange(points_[ridden].first_rider, id);
  if (eye.next_rider != kNone<EyeId>) eyes_[eye.next_rider].previous_rider = id;
  return id;
}

void Tracker::MoveEye(EyeId id, const Vector3& position) {
  eyes_[id].position = position;
  stirred_eyes_.push_back(id);
}

void Tracker::RemoveEye(EyeId id) {
  Eye& eye = eyes_[id];
  if (eye.next_rider != kNone<EyeId>) eyes_[eye.next_rider].previous_rider = eye.previous_rider;
  if (eye.previous_rider != kNone<EyeId>) {
    eyes_[eye.previous_rider].next_rider = eye.next_rider;
  } else if (eye.ridden != kNone<PointId>) {
    points_[eye.ridden].first_rider = eye.next_rider;
  }
  eye_catalog_.Unfile(Raw(id));
  eye = Eye(&pool_);
  eye_ids_.Return(id);
}

void Tracker::RefileEyes() {
  for (Scratch& scratch : scratch_) {
    for (const PointId point : scratch.ridden) {
      for (EyeId id = points_[point].first_rider; id != kNone<EyeId>; id = eyes_[id].next_rider) {
        eyes_[id].position = position(point);
        RefileEye(id);
      }
    }
    scratch.ridden.clear();
  }
  for (const EyeId id : stirred_eyes_) {
    if (eyes_[id].present) RefileEye(id);
  }
  stirred_eyes_.clear();
}

// Unless it jumps, an eye's new slack covers where it was last scanned. So its new shell sees any
// rim that it crossed on the way.
void Tracker::RefileEye(EyeId id) {
  Eye& eye = eyes_[id];
  if (!all_awake_) awake_.Insert(id);
  if (eye.jumped) return jumped_eyes_.push_back(id);
  const Vector3 home = metric_.Upright(eye.filed.home);
  const Vector3 offset = eye.position - home;
  if (Dot(offset, offset) < eye.filed.slack * eye.filed.slack || eye.position == home) return;

  const double stride = Distance(eye.position, eye.scanned_at) + kAbsoluteError;
  const double slack =
      eye_slack_.SlackFor(stride, typical_radius_ * eye.filed.reach, Raw(id) ^ step_ << 8);
  if (slack == 0) {
    eye.jumped = true;
    eye_catalog_.Unfile(Raw(id));
    return jumped_eyes_.push_back(id);
  }
  FileEye(eye, SlackPolicy::HomeFor(eye.position, offset, stride, slack), slack);
}

void Tracker::FileEye(Eye& eye, const Vector3& home, double slack) {
  eye.filed.home = metric_.Upright(home);
  eye.filed.slack = slack;
  eye.needs_shell = true;
  eye_catalog_.File(eye.filed, {eye.layer, ReachClass(eye.filed.reach)},
                    kSparseCellRadii * typical_radius_ * eye.filed.reach);
}

void Tracker::JoinShells(std::span<const NearPair> pairs) {
  constexpr size_t kLookAhead = 8;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (i + 2 * kLookAhead < pairs.size()) {
      const Eye& later = eyes_[pairs[i + 2 * kLookAhead].eye];
      PrefetchLine(&later.needs_shell);
      PrefetchLine(&later.shell.movers());
      PrefetchLine(std::to_address(eyes_[pairs[i + kLookAhead].eye].shell.movers().end()));
    }
    const auto [id, point, outer, inner] = pairs[i];
    if (!all_awake_) awake_.Insert(id);
    if (eyes_[id].needs_shell) continue;
    AddToShell(eyes_[id], {point_catalog_.entry(Raw(point)), flat(point), outer, inner});
  }
}

inline void Tracker::AddToShell(Eye& eye, const Hit& anchor) const {
  const Key key = anchor.entry.key;
  if (anchor.entry.slack > 0) return eye.shell.AddMover(key, !anchor.outer);
  const Vector3 offset = anchor.entry.home - eye.filed.home;
  const double rim = anchor.entry.reach * eye.filed.reach;
  eye.shell.AddRim(key, offset, anchor.flat, anchor.outer ? rim * metric_.outer() : rim);
  if (anchor.outer && anchor.inner) eye.shell.AddRim(key, offset, anchor.flat, rim);
}

void Tracker::BuildShell(Eye& eye, ListHeld list_held, Scratch& scratch) const {
  scratch.held.clear();
  const Probe probe{.entry = eye.filed,
                    .outer = metric_.outer(),
                    .position = metric_.Upright(eye.position),
                    .stride = Distance(eye.position, eye.scanned_at),
                    .skip_outside = metric_.outer() > 1 && list_held(scratch.held)};
  eye.shell.Open();
  point_catalog_.Search(eye.layer, probe, scratch.search,
                        [&](const Hit& anchor) { AddToShell(eye, anchor); });
  for (size_t i = 0; i < scratch.held.size(); ++i) {
    if (constexpr size_t kLookAhead = 12; i + kLookAhead < scratch.held.size()) {
      point_catalog_.Prefetch(Raw(scratch.held[i + kLookAhead]));
    }
    const PointId id = scratch.held[i];
    if (!point_catalog_.filed(Raw(id))) continue;
    const Shelf& shelf = point_catalog_.shelf(Raw(id));
    if (shelf.mute) continue;
    const Entry& entry = point_catalog_.entry(Raw(id));
    const double reach =
        entry.reach * eye.filed.reach * metric_.outer() + entry.slack + eye.filed.slack;
    const double distance_squared = metric_.DistanceSquared(
        metric_.Upright(entry.home), metric_.Upright(eye.filed.home), shelf.flat);
    if (distance_squared <= reach * reach * (1 + kRelativeError) + kAbsoluteError) {
      AddToShell(eye, {entry, shelf.flat, /*outer=*/true});
    }
  }
  eye.shell.Seal();
}

void Tracker::PrefetchShell(EyeId id) const {
  const Shell& shell = eyes_[id].shell;
  PrefetchStart(std::as_bytes(std::span(shell.movers())));
  PrefetchStart(std::as_bytes(std::span(shell.rims())));
}

bool Tracker::Scan(EyeId id, int thread, ListHeld list_held, PoolVector<Key>& points) {
  Eye& eye = eyes_[id];
  Scratch& scratch = scratch_[thread];
  if (std::exchange(eye.jumped, false)) {
    // It may well jump again, so its shell waits for a step that needs one.
    point_catalog_.Search(eye.layer, {eye.filed, Seek::kWithin, metric_.outer()}, scratch.search,
                          [&](const Hit& anchor) { points.push_back(anchor.entry.key); });
    eye.scanned_at = eye.position;
    return true;
  }

  if (std::exchange(eye.needs_shell, false) || eye.shell.overgrown()) {
    BuildShell(eye, list_held, scratch);
  }
  if (!eye.shell.rims().empty() && eye.position != eye.scanned_at) {
    FindCrossings(eye.shell.rims(), metric_.Upright(eye.scanned_at) - eye.filed.home,
                  metric_.Upright(eye.position) - eye.filed.home, eye.filed.slack, points);
  }
  if (!eye.shell.movers().empty()) ScanMovers(eye, scratch, points);
  eye.scanned_at = eye.position;
  return false;
}

void Tracker::ScanMovers(Eye& eye, Scratch& scratch, PoolVector<Key>& points) const {
  PoolVector<Mover>& movers = eye.shell.movers();
  if (scratch.odd_movers.size() < movers.size()) scratch.odd_movers.resize(2 * movers.size());

  std::uint32_t* const odd = scratch.odd_movers.data();
  size_t odd_count =
      FindOddMovers(movers, spots_.data(), eye.position, eye.filed.reach, metric_.outer(), odd);
  if (odd_count == 0) return;
  for (size_t i = 0; i < odd_count; ++i) Prefetch(PointId{movers[odd[i]].key});

  const double stride = Distance(eye.position, eye.scanned_at);
  while (odd_count-- > 0) {
    Mover& mover = movers[odd[odd_count]];
    const Point& point = points_[PointId{mover.key}];
    const bool untested = mover.zone == Mover::kUntested;
    bool drop = point.stale && !untested;
    if (!drop) {
      const double distance_squared =
          metric_.DistanceSquared(point.position, eye.position, point.flat);
      const Zone zone = metric_.ZoneOf(distance_squared, point.radius_squared, eye.filed.reach);
      const auto before = static_cast<Zone>(mover.zone);
      const bool into_margin = before == Zone::kInRange && zone == Zone::kInMargin;
      if (untested ? MayHaveCrossed(eye, stride, point, distance_squared)
                   : zone != before && !into_margin) {
        points.push_back(mover.key);
      }
      mover.zone = Raw(zone);
      drop = mover.inner_only && zone == Zone::kInRange;
    }
    if (drop) {
      mover = movers.back();
      movers.pop_back();
    }
  }
}

// Whether a pair is closer to a rim than the two have moved in this step. `stride` is the eye's.
bool Tracker::MayHaveCrossed(const Eye& eye, double stride, const Point& point,
                             double distance_squared) const {
  const double distance = std::sqrt(distance_squared);
  const double rim = std::sqrt(point.radius_squared) * eye.filed.reach;
  const double strides = stride + StrideOf(point);
  const double width = strides + (distance + strides) * kRelativeError + kAbsoluteError;
  return std::abs(distance - rim) <= width || std::abs(distance - rim * metric_.outer()) <= width;
}

}  // namespace ambit::spatial
