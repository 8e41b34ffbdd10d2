#include "service/worlds/timeouts.h"

#include <system_error>
#include <vector>

namespace ambit::service {

void Timeouts::Pass(Clock::duration time) {
  std::erase_if(running_, [](const auto& one) {
    return one.second.wait_for(Clock::duration::zero()) == std::future_status::ready;
  });
  const Clock::time_point idle_since =
      idle_.count() > 0 ? Clock::now() - idle_ : Clock::time_point::min();
  for (const Worlds::Handle& world : worlds_.List()) {
    std::vector<WriterId> overdue;
    if (silence_.count() > 0) overdue = world->silences().Pass(time, silence_);
    if (running_.contains(world) || (overdue.empty() && !world->IdleSince(idle_since))) continue;
    const auto remove = [this, world, overdue, idle_since] {
      worlds_.ExpireIfIdleSince(world, idle_since);
      for (const WriterId writer : overdue)
        worlds_.Leave(world, writer, /*epoch=*/0, /*missing=*/true).IgnoreError();
    };
    try {
      running_.emplace(world, std::async(std::launch::async, remove));
    } catch (const std::system_error&) {
      continue;  // There is no thread to be had, so the next pass tries again.
    }
  }
}

}  // namespace ambit::service
