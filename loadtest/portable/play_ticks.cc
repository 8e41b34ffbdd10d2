// The C++ player of README.md. It needs only the public interface, so it builds for any platform.
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "loadtest/calls.h"
#include "loadtest/portable/json_records.h"

namespace ambit::loadtest {
namespace {

using nlohmann::json;

void ExitUnlessOk(const Status& status) {
  if (status.ok()) return;
  std::cerr << status.message() << '\n';
  std::_Exit(1);
}

std::unique_ptr<Client> OpenFrom(const json& world, [[maybe_unused]] const char* address) {
  std::optional<MapGeometry> map;
  if (world.contains("map")) world["map"].get_to(map.emplace());
#ifdef AMBIT_PLAYS_REMOTE
  if (address != nullptr)
    return OpenRemote("cpp", world["config"], {.address = address, .map = map});
#endif
  return OpenEmbedded(world["config"], {.map = map});
}

json RowsOf(const Answer& answer) {
  json rows = json::array();
  for (const ConnectionDelta& delta : answer.deltas) {
    json& row = rows.emplace_back();
    internal::Fields<ConnectionDelta>::ForEach(
        [&](internal::Field, auto member) { row.push_back(delta.*member); });
  }
  return rows;
}

void PlayLines(const char* address) {
  std::string line;
  std::getline(std::cin, line);
  const std::unique_ptr<Client> world = OpenFrom(json::parse(line), address);
  std::vector<std::uint64_t> spoiler(size_t{1} << 20);
  while (std::getline(std::cin, line)) {
    const Changes changes = json::parse(line);
    for (size_t i = 0; i < spoiler.size(); i += 8)
      *static_cast<volatile std::uint64_t*>(&spoiler[i]) = i;

    const auto start = Client::Clock::now();
    ExitUnlessOk(MakeCalls(changes, *world));
    ExitUnlessOk(world->Commit(changes.time));
    const Answer* answer = world->Wait(start + std::chrono::minutes(1));
    if (answer == nullptr) ExitUnlessOk({StatusCode::kUnavailable, "no answer"});
    size_t events = 0;
    for (const ConnectionDelta& delta : answer->deltas)
      events += delta.left.size() + delta.entered.size();
    const std::chrono::nanoseconds frame = Client::Clock::now() - start;

    std::cout << frame.count() << ' ' << events << ' ' << RowsOf(*answer) << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace ambit::loadtest

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape)
  ambit::loadtest::PlayLines(argv[1]);
}
