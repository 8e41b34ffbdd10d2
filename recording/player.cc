#include "recording/player.h"

#include "absl/strings/str_cat.h"

namespace ambit::recording {

absl::StatusOr<bool> Player::Step(Target& target) {
  if (absl::StatusOr<bool> more = reader_.Next(tick_); !more.value_or(false)) return more;
  absl::Status status;
  for (const auto& [writer, joins, known_writers] : tick_.before) {
    if (status.ok()) status = joins ? target.Join(writer, known_writers) : target.Leave(writer);
  }
  if (status.ok()) status = target.Tick(tick_);
  if (status.ok()) return true;
  if (tick_.dropped_world && absl::IsResourceExhausted(status)) {
    dropped_again_ = absl::StrCat("; so did this one: ", status.message());
    return false;
  }
  return absl::Status(status.code(),
                      absl::StrCat("tick ", tick_.number, " cannot be played: ", status.message()));
}

}  // namespace ambit::recording
