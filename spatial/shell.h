#pragma once

#include <cstdint>

#include "spatial/bucket.h"
#include "spatial/kernels.h"
#include "spatial/pool.h"
#include "spatial/range.h"

namespace ambit::spatial {

// The anchors whose rims pass close to one eye: the only ones that can enter or leave its range
// before one of them is filed again. It may hold others, and some twice.
class Shell {
 public:
  // An anchor that has slack, and so must be looked up for each test.
  struct Mover {
    static constexpr std::uint32_t kUntested = 3;

    Key key : 30;
    std::uint32_t zone : 2;  // The Zone that its last test found.
  };

  explicit Shell(Pool* pool) : rims_(pool), movers_(pool) {}

  // Empties it. Add fills it again, and then Seal says that it is complete.
  void Open();
  void Seal();

  // `anchor` is near a rim of `eye`, and `outer` is as in Probe.
  void Add(const Entry& eye, const Entry& anchor, bool flat, double outer) {
    if (anchor.slack > 0) {
      movers_.push_back({anchor.key, Mover::kUntested});
    } else {
      AddStill(eye, anchor, flat, outer);
    }
  }

  // Still anchors are never taken out, so a shell that has doubled should be built anew.
  bool overgrown() const { return rim_count_ > 2 * sealed_rim_count_ + 64; }

  const PoolVector<RimBlock>& rims() const { return rims_; }
  PoolVector<Mover>& movers() { return movers_; }

 private:
  void AddStill(const Entry& eye, const Entry& anchor, bool flat, double outer);
  void AddRim(Key key, const Vector3& offset, double rim);

  PoolVector<RimBlock> rims_;
  PoolVector<Mover> movers_;
  std::uint32_t rim_count_ = 0;
  std::uint32_t sealed_rim_count_ = 0;
};

}  // namespace ambit::spatial
