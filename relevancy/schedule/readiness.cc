#include "relevancy/schedule/readiness.h"

#include <algorithm>
#include <limits>

namespace ambit::relevancy {

Readiness::Readiness(const ScheduleConfig& config, const Rules& rules, const Entities& entities,
                     const Connections& connections, const Sets& sets)
    : rules_(rules), entities_(entities), connections_(connections), sets_(sets) {
  constexpr double kRoundingSeconds = 0.001;
  std::vector<RateTier> tiers = config.tiers;
  std::ranges::sort(tiers, {}, &RateTier::beyond);
  double slowest = std::numeric_limits<double>::infinity();
  for (const RateTier& tier : tiers) {
    slowest = std::min(slowest, tier.max_frequency);
    tiers_.push_back({slowest, 1 / slowest - kRoundingSeconds, tier.beyond * tier.beyond});
  }
}

double Readiness::TierFrequency(ConnectionSlot connection, EntitySlot entity) const {
  if (!has_tiers() ||
      TieOf(rules_, entities_, connections_, connection, entity) != Tie::kByDistance)
    return 0;
  const RangeTest::ForConnection test = rules_.range_test().For(connection);
  const auto end = std::ranges::partition_point(
      tiers_, [&](const Tier& tier) { return IsIn(tier, test, entity); });
  return end == tiers_.begin() ? 0 : std::prev(end)->max_frequency;
}

void Readiness::Begin(ConnectionSlot connection, MemberList& members, double now) {
  connection_ = connection;
  members_ = &members;
  now_ = now;
  any_lingers_ = sets_[connection].any_lingers();
  if (has_tiers()) range_test_.emplace(rules_.range_test().For(connection));
}

bool Readiness::WaitsForLinger(MemberList::Place place) {
  const Member& member = (*members_)[place];
  if (!Lingers(connection_, member.entity))
    return !member.ever_listed && !FindUnlistedLeaders(member.entity);
  if (entities_[member.entity].leader == kNoEntity) members_->SetAside(place, true);
  return true;
}

bool Readiness::Lingers(ConnectionSlot connection, EntitySlot entity) const {
  if (Rules::RangeAloneDecides(connections_[connection], entities_[entity])) {
    return (sets_[connection].pairs.Get(entity) & kLingers) != 0;
  }
  return rules_.Verdict(connection, entity) == Reason::kLingering;
}

bool Readiness::FindUnlistedLeaders(EntitySlot entity) {
  chain_.Clear();
  chain_.Insert(entity);
  while ((entity = entities_[entity].leader) != kNoEntity) {
    const MemberList::Place place = members_->Find(entity);
    if (place == MemberList::kAbsent || (*members_)[place].ever_listed || !chain_.Insert(entity))
      break;
    if (any_lingers_ && Lingers(connection_, entity)) return false;
  }
  return true;
}

// What is already spawned does not wait for a leader that lingers, which might be for ever.
std::span<const EntitySlot> Readiness::UnlistedLeaders(EntitySlot entity) {
  if (entities_[entity].leader == kNoEntity || !FindUnlistedLeaders(entity)) return {};
  return std::span(chain_.members()).subspan(1);
}

}  // namespace ambit::relevancy
