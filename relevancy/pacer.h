#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "ambit/records.h"
#include "relevancy/entities.h"

namespace ambit::relevancy {

// Decides in which ticks each entity is released for sending: its frequency, adaptive frequency and
// dormancy. A tick costs only the entities that changed or fell due.
class Pacer {
 public:
  explicit Pacer(bool adaptive) : adaptive_(adaptive) {}

  // A tick goes: BeginTick, then what happened in it, then Release.
  void BeginTick(double now);
  void Put(Slot slot, const Replication& replication);
  void Remove(Slot slot) { paces_[slot] = {}; }
  void Change(Slot slot);  // Ignored while it is dormant.
  void Force(Slot slot);
  // Valid until the next tick.
  std::span<const Slot> Release();

 private:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  struct Pace {
    double fast = 0;  // The shortest interval, and the longest.
    double slow = 0;
    double interval = 0;     // As its last change left it.
    double released_at = 0;  // Up to a tick early, to keep a rate that does not divide the tick's.
    double changed_at = 0;
    double alarm = kNever;  // Its earliest entry in alarms_.
    bool present = false;
    bool polled = false;  // And awake.
    bool dormant = false;
    bool changed = false;  // Since its last release.
    bool forced = false;
    bool watched = false;  // In watched_.
  };
  struct Alarm {
    double time;
    Slot slot;

    friend auto operator<=>(const Alarm&, const Alarm&) = default;
  };

  void NoteChange(Slot slot);
  void Watch(Slot slot);
  double Interval(const Pace& pace) const;
  void ReleaseIfDue(Slot slot);
  // Sets an alarm and returns true, unless it may fall due so soon that watching is cheaper.
  bool Sleep(Slot slot);

  bool adaptive_;
  double now_ = 0;
  double tick_seconds_ = 0;
  spatial::Table<Slot, Pace> paces_;
  std::vector<Slot> watched_;  // Looked at in the next Release.
  std::vector<Alarm> alarms_;  // A heap, earliest first. Some are obsolete.
  std::vector<Slot> released_;
};

}  // namespace ambit::relevancy
