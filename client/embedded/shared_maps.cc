#include "client/embedded/shared_maps.h"

#include <mutex>
#include <vector>

#include "spatial/walls/map.h"

namespace ambit::client {
namespace {

struct SharedMap {
  explicit SharedMap(MapGeometry geometry) : geometry(std::move(geometry)) {}

  const MapGeometry geometry;
  std::mutex building;  // Its own, so that no other map waits for it.
  std::shared_ptr<const walls::Map> map;
};

std::shared_ptr<SharedMap> FindOrAddMap(MapGeometry geometry) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<SharedMap>> known;

  const std::lock_guard lock(mutex);
  std::erase_if(known, [](const std::weak_ptr<SharedMap>& one) { return one.expired(); });
  for (const std::weak_ptr<SharedMap>& one : known) {
    std::shared_ptr<SharedMap> shared = one.lock();
    if (shared && shared->geometry == geometry) return shared;
  }
  auto shared = std::make_shared<SharedMap>(std::move(geometry));
  known.push_back(shared);
  return shared;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const walls::Map>> FindOrBuildMap(MapGeometry geometry) {
  const std::shared_ptr<SharedMap> shared = FindOrAddMap(std::move(geometry));
  const std::lock_guard lock(shared->building);
  if (!shared->map) {
    auto map = walls::Map::Build(shared->geometry);
    if (!map.ok()) return map;
    shared->map = *std::move(map);
  }
  return std::shared_ptr<const walls::Map>(shared, shared->map.get());
}

}  // namespace ambit::client
