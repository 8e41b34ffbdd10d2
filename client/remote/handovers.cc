#include "client/remote/handovers.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ambit::client {

// Every later commit was made after the game took the answer to commit `heard`.
template <typename Record>
std::vector<std::uint64_t> Handovers::Ids::FindLatePuts(const std::vector<Record>& puts,
                                                        std::uint64_t heard) {
  std::vector<std::uint64_t> found;
  for (size_t i = 0; i < puts.size() && !lost.empty(); ++i) {
    const auto loss = lost.find(puts[i].id);
    if (loss != lost.end() && puts[i].generation <= loss->second.generation)
      found.push_back(puts[i].id);
  }
  std::erase_if(lost, [&](const auto& loss) { return loss.second.commit <= heard; });
  late.insert(late.end(), found.begin(), found.end());
  return found;
}

void Handovers::Prepare(TickBuilder& builder, std::vector<Warning>& warnings) {
  Changes& tick = builder.changes();
  const std::uint64_t heard = builder.stamp().answered;
  for (const EntityId id : entities_.FindLatePuts(tick.put_entities, heard))
    builder.RemoveEntity(id);
  for (const ConnectionId id : connections_.FindLatePuts(tick.put_connections, heard))
    builder.RemoveConnection(id);

  tick.by_generation = true;
  const auto list = [&](const TickBuilder::PutThenRemoved& brief, Ids& ids,
                        std::vector<Tombstone>& listed) {
    listed.clear();
    for (const auto& [id, generation] : brief.generations)
      ids.removed.Add(listed.emplace_back(Tombstone{id, generation}), writer_);
    if (brief.forgotten != 0) AddWarning(HandoversForgotten(brief.forgotten), warnings);
  };
  list(builder.brief_entities(), entities_, tick.entity_tombstones);
  list(builder.brief_connections(), connections_, tick.connection_tombstones);
  for (const EntityId id : tick.remove_entities) {
    if (const Entity* record = records_.FindEntity(id))
      entities_.removed.Add({id, record->generation}, writer_);
  }
  for (const ConnectionId id : tick.remove_connections) {
    if (const Connection* record = records_.FindConnection(id))
      connections_.removed.Add({id, record->generation}, writer_);
  }
}

template <typename Record, typename Find>
void Handovers::Ids::NoteLost(const std::vector<Record>& puts, Find find, std::uint64_t commit,
                              std::vector<std::uint64_t>& taken) {
  if (taken.empty() && late.empty()) return;
  std::set<std::uint64_t> ids(taken.begin(), taken.end());
  for (const std::uint64_t id : taken) {
    if (const Record* record = find(id)) lost[id] = {record->generation, commit};
  }
  for (const Record& put : puts) {
    if (ids.contains(put.id)) lost[put.id] = {put.generation, commit};
  }
  ids.insert(late.begin(), late.end());
  late.clear();
  taken.assign(ids.begin(), ids.end());
}

void Handovers::NoteReply(const Changes& applied, std::uint64_t commit, size_t max_entities,
                          Reply& reply) {
  entities_.NoteLost(applied.put_entities, std::bind_front(&Records::FindEntity, &records_), commit,
                     reply.taken_entities);
  connections_.NoteLost(applied.put_connections,
                        std::bind_front(&Records::FindConnection, &records_), commit,
                        reply.taken_connections);
  writers_ = reply.writers;
  for (const Tombstone& one : reply.handovers) taken_by_others_.Add(one, writer_);
  for (Tombstones* kept : {&entities_.removed, &connections_.removed, &taken_by_others_}) {
    if (const size_t forgotten = kept->Age(writers_, 2 * max_entities))
      AddWarning(HandoversForgotten(forgotten), reply.warnings);
  }
}

void Handovers::AddTombstones(TickParts& load) const {
  load.Add(&Changes::entity_tombstones, entities_.removed.List());
  load.Add(&Changes::connection_tombstones, connections_.removed.List());
  load.Add(&Changes::handovers, taken_by_others_.List());
}

}  // namespace ambit::client
