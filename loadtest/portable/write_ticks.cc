// Writes a match as lines of JSON, for the players of README.md.
//
//   write_ticks RECORDING
//   write_ticks SCENE TICKS
#include <iostream>

#include "loadtest/portable/json_records.h"
#include "loadtest/scenes/scene.h"
#include "recording/reader.h"

namespace ambit::loadtest {
namespace {

void WriteWorld(WorldConfig config, const MapGeometry* map) {
  if (config.line_of_sight) config.line_of_sight->map.clear();  // The client fills it in.
  nlohmann::json world = {{"config", config}};
  if (map != nullptr) world["map"] = *map;
  std::cout << world << '\n';
}

absl::Status WriteRecording(const std::string& path) {
  absl::StatusOr<recording::Reader> reader = recording::Reader::Open(path);
  if (!reader.ok()) return reader.status();
  const std::optional<MapGeometry>& map = reader->map();
  WriteWorld(reader->config(), map ? &*map : nullptr);
  for (recording::RecordedTick tick;;) {
    const absl::StatusOr<bool> more = reader->Next(tick);
    if (!more.value_or(false)) return more.status();
    std::cout << nlohmann::json(tick.changes) << '\n';
  }
}

absl::Status WriteScene(const std::string& name, int ticks) {
  const absl::StatusOr<std::unique_ptr<Scene>> scene = MakeScene({.name = name});
  if (!scene.ok()) return scene.status();
  WriteWorld((*scene)->config(), (*scene)->map().get());
  for (Changes changes; ticks > 0; --ticks) {
    (*scene)->Next(changes);
    std::cout << nlohmann::json(changes) << '\n';
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace ambit::loadtest

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  absl::Status status = absl::InvalidArgumentError("usage: write_ticks RECORDING | SCENE TICKS");
  if (argc == 2) status = ambit::loadtest::WriteRecording(argv[1]);
  if (argc == 3) status = ambit::loadtest::WriteScene(argv[1], std::stoi(argv[2]));
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
