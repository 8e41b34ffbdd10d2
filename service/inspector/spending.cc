#include "service/inspector/spending.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace ambit::service {
namespace {

using Tally = absl::flat_hash_map<std::uint64_t, std::uint64_t>;

std::vector<Cost> Dearest(const Tally& tally, size_t ticks) {
  std::vector<Cost> costs;
  costs.reserve(tally.size());
  for (const auto& [id, bytes] : tally)
    costs.push_back({id, static_cast<double>(bytes) / static_cast<double>(ticks)});
  std::ranges::sort(costs, {},
                    [](const Cost& cost) { return std::pair(-cost.bytes_per_tick, cost.id); });
  costs.resize(std::min(costs.size(), Profile::kRows));
  return costs;
}

}  // namespace

Bandwidth::Bandwidth(const relevancy::World& world, ConnectionId connection) {
  for (const relevancy::Traffic& traffic : world.Inspect().TrafficOf(connection)) {
    rows.push_back(
        {.traffic = traffic, .pacing = world.Inspect().PacingOf(connection, traffic.entity)});
    owed += traffic.owed_seconds >= 0 ? 1 : 0;
  }
}

void Bandwidth::AddSpending(const History::Past& past,
                            const relevancy::ConnectionView& connection) {
  absl::flat_hash_map<EntityId, size_t> places;
  for (size_t i = 0; i < rows.size(); ++i) places[rows[i].traffic.entity] = i;
  ticks = std::ranges::count(past.spending, connection.writer, &History::Spending::writer);
  for (const auto& tick : past.spending) {
    if (tick->writer != connection.writer) continue;
    for (const auto& run : std::ranges::equal_range(tick->runs, connection.id, {},
                                                    &History::Spending::Run::connection)) {
      for (size_t i = run.begin; i < run.end; ++i) {
        const auto [place, is_new] = places.try_emplace(tick->entities[i], rows.size());
        if (is_new)
          rows.push_back({.traffic = {tick->entities[i], tick->bytes[i]}, .in_set = false});
        rows[place->second].bytes_per_tick += tick->bytes[i];
      }
    }
  }
  for (Row& row : rows)
    bytes_per_tick += row.bytes_per_tick /= static_cast<double>(std::max<size_t>(ticks, 1));

  std::ranges::sort(
      rows, {}, [](const Row& row) { return std::pair(-row.bytes_per_tick, row.traffic.entity); });
  if (rows.size() <= 2 * kMaxRows) return;
  std::ranges::sort(rows.begin() + kMaxRows, rows.end(), {},
                    [](const Row& row) { return -row.traffic.owed_seconds; });
  rows.resize(2 * kMaxRows);
}

absl::StatusOr<Profile> TakeProfile(const Subject& subject) {
  Profile profile;
  History::Past past;
  absl::Status status = subject.read([&](const relevancy::World& world, History::Past recalled) {
    past = std::move(recalled);
    profile.scheduled = world.config().schedule.has_value();
    profile.waits = world.Inspect().LongestWaits();
  });
  if (!status.ok()) return status;
  profile.ticks = *past.ticks;

  Tally connections, entities;
  std::set<WriterId> writers;
  for (const auto& tick : past.spending) {
    writers.insert(tick->writer);
    for (const auto& [connection, begin, end] : tick->runs) {
      std::uint64_t bytes = 0;
      for (size_t i = begin; i < end; ++i) {
        entities[tick->entities[i]] += tick->bytes[i];
        bytes += tick->bytes[i];
      }
      if (bytes != 0) connections[connection] += bytes;
    }
  }
  profile.sampled_ticks = past.spending.size() / std::max<size_t>(writers.size(), 1);
  profile.connections = Dearest(connections, profile.sampled_ticks);
  profile.entities = Dearest(entities, profile.sampled_ticks);
  return profile;
}

}  // namespace ambit::service
