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
  if (eye.jumped) return FileEye(eye, 0);
  const Vector3 home = metric_.Upright(eye.filed.home);
  const Vector3 offset = eye.position - home;
  if (Dot(offset, offset) < eye.filed.slack * eye.filed.slack || eye.position == home) return;

  const double stride = Distance(eye.position, eye.scanned_at) + kAbsoluteError;
  const double slack = SlackFor(stride, typical_radius_ * eye.filed.reach, Raw(id));
  eye.jumped = slack == 0;
  FileEye(eye, slack);
}

void Tracker::FileEye(Eye& eye, double slack) {
  eye.filed.home = metric_.Upright(eye.position);
  eye.filed.slack = slack;
  eye.needs_shell = true;
  eye_catalog_.File(eye.filed, {eye.layer, ReachClass(eye.filed.reach)},
                    kEyeCellRadii * typical_radius_ * eye.filed.reach);
}

void Tracker::PrefetchShell(EyeId id) {
  Shell& shell = eyes_[id].shell;
  __builtin_prefetch(shell.movers().data());
  const auto rims = std::as_bytes(std::span(shell.rims()));
  for (size_t i = 0; i < std::min<size_t>(rims.size(), 640); i += 64) __builtin_prefetch(&rims[i]);
}

bool Tracker::Scan(EyeId id, int thread, PoolVector<Key>& points) {
  Eye& eye = eyes_[id];
  SearchBuffers& buffers = scratch_[thread].search;
  if (std::exchange(eye.jumped, false)) {
    // It may well jump again, so its shell waits for a step that needs one.
    point_catalog_.Search(eye.layer, {eye.filed, Seek::kWithin, metric_.outer()}, buffers,
                          [&](const Entry& anchor, bool) { points.push_back(anchor.key); });
    eye.scanned_at = eye.position;
    return true;
  }

  if (std::exchange(eye.needs_shell, false) || eye.shell.overgrown()) {
    eye.shell.Open();
    point_catalog_.Search(eye.layer, {eye.filed, Seek::kNearRim, metric_.outer()}, buffers,
                          [&](const Entry& anchor, bool flat) {
                            eye.shell.Add(eye.filed, anchor, flat, metric_.outer());
                          });
    eye.shell.Seal();
  }
  if (!eye.shell.rims().empty() && eye.position != eye.scanned_at) {
    FindCrossings(eye.shell.rims(), metric_.Upright(eye.scanned_at) - eye.filed.home,
                  metric_.Upright(eye.position) - eye.filed.home, eye.filed.slack, points);
  }
  ScanMovers(eye, points);
  eye.scanned_at = eye.position;
  return false;
}

void Tracker::ScanMovers(Eye& eye, PoolVector<Key>& points) {
  PoolVector<Shell::Mover>& movers = eye.shell.movers();
  const Vector3 viewpoint = eye.position;
  const double scale = eye.filed.reach;
  const Metric metric = metric_;
  for (size_t i = movers.size(); i-- > 0;) {
    const Shell::Mover mover = movers[i];
    const Point& point = points_[PointId{mover.key}];
    const double distance_squared = metric.DistanceSquared(point.position, viewpoint, point.flat);
    const auto zone = Raw(metric.ZoneOf(distance_squared, point.radius_squared, scale));
    if (zone == mover.zone && !point.stale) [[likely]]
      continue;

    const bool untested = mover.zone == Shell::Mover::kUntested;
    if (point.stale && !untested) {
      movers[i] = movers.back();
      movers.pop_back();
      continue;
    }
    movers[i].zone = zone;
    if (!untested || MayHaveCrossed(eye, point, distance_squared)) points.push_back(mover.key);
  }
}

// Whether a pair is closer to a rim than the two have moved in this step.
bool Tracker::MayHaveCrossed(const Eye& eye, const Point& point, double distance_squared) const {
  const double distance = std::sqrt(distance_squared);
  const double rim = std::sqrt(point.radius_squared) * eye.filed.reach;
  const double strides =
      Distance(eye.position, eye.scanned_at) + (point.moved_in == step_ ? point.stride : 0);
  const double width = strides + (distance + strides) * kRelativeError + kAbsoluteError;
  return std::abs(distance - rim) <= width || std::abs(distance - rim * metric_.outer()) <= width;
}

}  // namespace ambit::spatial
