#include "service/inspector/holds.h"

#include <algorithm>
#include <random>

namespace ambit::service {

absl::StatusOr<std::uint64_t> Holds::Hold(HostedWorld& world) {
  std::shared_ptr<const relevancy::Snapshot> snapshot;
  Moment moment;
  absl::Status status = world.Ask([&](const relevancy::World& engine) {
    snapshot = engine.TakeSnapshot();
    moment.past = world.history().Recall(engine, Clock::now());
    return absl::OkStatus();
  });
  if (!status.ok()) return status;
  const std::lock_guard one_at_a_time(making_);
  auto copy = relevancy::World::FromSnapshot(std::move(snapshot));
  if (!copy.ok()) return copy.status();
  moment.world = *std::move(copy);

  std::random_device entropy;
  const std::uint64_t id = std::uniform_int_distribution<std::uint64_t>(1)(entropy);
  const std::lock_guard lock(mutex_);
  if (held_.size() == kMost)
    held_.erase(
        std::ranges::min_element(held_, {}, [](const auto& one) { return one.second.used; }));
  held_[id] = {{.world = world.name(),
                .epoch = world.epoch(),
                .entities = moment.world->counts().entities,
                .read = std::bind_front(&Moment::Read, std::make_shared<const Moment>(moment))},
               Clock::now()};
  return id;
}

absl::StatusOr<Subject> Holds::Find(const std::string& world, std::uint64_t id) {
  const std::lock_guard lock(mutex_);
  const auto found = held_.find(id);
  if (found == held_.end() || found->second.subject.world != world)
    return absl::AbortedError("the server no longer holds that tick");
  found->second.used = Clock::now();
  return found->second.subject;
}

void Holds::Release(std::uint64_t id) {
  const std::lock_guard lock(mutex_);
  held_.erase(id);
}

bool Holds::ExpireUnusedSince(Clock::time_point time) {
  const std::lock_guard lock(mutex_);
  return std::erase_if(held_, [&](const auto& one) { return one.second.used < time; }) != 0;
}

}  // namespace ambit::service
