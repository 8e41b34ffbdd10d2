#include "spatial/shell.h"

#include <cmath>
#include <limits>

namespace ambit::spatial {
namespace {

constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

}  // namespace

void Shell::Open() {
  rims_.clear();
  movers_.clear();
  rim_count_ = 0;
}

void Shell::Seal() {
  sealed_rim_count_ = rim_count_;
  Trim(rims_, 4);
  Trim(movers_, 64);
}

void Shell::AddStill(const Entry& eye, const Entry& anchor, bool flat, double outer) {
  Vector3 offset = anchor.home - eye.home;
  const double rim = anchor.reach * eye.reach;
  if (outer == 1) {
    if (flat) offset.z = kNotANumber;
    return AddRim(anchor.key, offset, rim);
  }
  if (flat) offset.z = 0;
  const double distance = std::sqrt(Dot(offset, offset));
  const double width = eye.slack + (rim * outer + eye.slack) * kRelativeError + kAbsoluteError;
  if (flat) offset.z = kNotANumber;
  if (std::abs(distance - rim) <= width) AddRim(anchor.key, offset, rim);
  if (std::abs(distance - rim * outer) <= width) AddRim(anchor.key, offset, rim * outer);
}

void Shell::AddRim(Key key, const Vector3& offset, double rim) {
  const std::uint32_t lane = rim_count_ % RimBlock::kLanes;
  if (lane == 0) rims_.emplace_back().rim_squared.fill(kNotANumber);
  ++rim_count_;
  RimBlock& block = rims_.back();
  block.x[lane] = static_cast<float>(offset.x);
  block.y[lane] = static_cast<float>(offset.y);
  block.z[lane] = static_cast<float>(offset.z);
  block.rim_squared[lane] = static_cast<float>(rim * rim);
  block.key[lane] = key;
}

}  // namespace ambit::spatial
