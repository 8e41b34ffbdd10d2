#pragma once

#include <cstdint>
#include <deque>
#include <random>
#include <vector>

#include "ambit/client.h"
#include "model/owned_delta.h"
#include "relevancy/testing/answer_checker.h"

namespace ambit::client {

inline Client::Clock::time_point Patiently() {
  return Client::Clock::now() + std::chrono::seconds(60);
}

// A small seeded game that plays through a client, and fails the test if an answer breaks a promise
// or differs from the reference. The world must have no hysteresis.
class TestGame {
 public:
  TestGame(Client& client, const WorldConfig& config, unsigned seed);

  void Commit();         // Makes some random calls, in any order, and commits them.
  void Settle();         // Checks answers until every commit has one.
  void Play(int ticks);  // Settles after each, so that none are merged.
  // Makes the calls, and ends the frame. Unless it `waits`, a client with a thread will miss it.
  void EndFrame(bool waits);
  void Check(const Answer& answer);  // The next one.

  const std::vector<OwnedDelta>& history() const { return history_; }

 private:
  std::uint64_t Pick(std::uint64_t most) { return 1 + random_() % most; }
  Vector3 Somewhere();
  Entity SomeEntity();
  Changes Call();

  void MakeCalls();
  void CheckRecords();
  void CheckHeldSets(bool with_observers);

  Client& client_;
  std::mt19937 random_;
  std::deque<std::vector<Changes>> unanswered_;  // Of each commit, one Changes for each call.
  std::uint64_t answered_ = 0;
  relevancy::AnswerChecker checker_;  // As of the last answer.
  relevancy::Reference called_;       // As of the last call.
  std::vector<OwnedDelta> history_;
};

}  // namespace ambit::client
