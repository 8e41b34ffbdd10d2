#include "relevancy/priority.h"

#include <algorithm>
#include <cmath>

#include "spatial/range.h"

namespace ambit::relevancy {
namespace {

using spatial::Dot;
using spatial::operator-;

bool IsViewersOwnDoing(const Entities& entities, const ConnectionState& connection, Slot slot) {
  const EntityId instigator = entities.links(slot).instigator;
  return connection.IsOwn(slot) ||
         (instigator != 0 && connection.IsViewTarget(entities.Find(instigator)));
}

// The same direction at a length whose square cannot overflow. Zero if there is none.
Vector3 Heading(const Viewer& viewer) {
  const Vector3 d = viewer.direction.value_or(Vector3{});
  const double longest = std::max({std::abs(d.x), std::abs(d.y), std::abs(d.z)});
  return longest == 0 ? d : Vector3{d.x / longest, d.y / longest, d.z / longest};
}

double FactorAt(const Vector3& offset, const Vector3& heading, double units_per_meter) {
  const double distance_squared = Dot(offset, offset);
  const double meters = std::sqrt(distance_squared) / units_per_meter;
  const double ahead = Dot(offset, heading);
  const bool behind = ahead < 0;
  const bool in_cone = ahead > 0 && 2 * ahead * ahead >= distance_squared * Dot(heading, heading);

  if (behind && meters > 20) return 0.2;
  if (behind && meters > 5) return 0.4;
  if (in_cone && meters < 80) return 2;
  if (!behind && meters > 31.62) return 0.4;
  return 1;
}

}  // namespace

double PriorityFactor(const State& state, const ConnectionState& connection, Slot slot) {
  const Entities& entities = state.entities;
  if (IsViewersOwnDoing(entities, connection, slot)) return 4;
  if (entities[slot].leader != kNoSlot) {
    for (int link = 0; link < kMaxLinks && entities[slot].leader != kNoSlot; ++link) {
      slot = entities[slot].leader;
    }
    if (IsViewersOwnDoing(entities, connection, slot)) return 4;
  }
  if (entities[slot].flags.hidden || !entities.placed(slot)) return 1;

  double largest = 0;
  for (size_t i = 0; i < connection.views.size(); ++i) {
    const spatial::EyeId eye = connection.views[i].eye;
    const double factor =
        eye == kNone<spatial::EyeId>
            ? 1
            : FactorAt(state.tracker.position(slot) - state.tracker.position(eye),
                       Heading(connection.record.viewers[i]), state.config.units_per_meter);
    largest = std::max(largest, factor);
  }
  return largest;
}

}  // namespace ambit::relevancy
