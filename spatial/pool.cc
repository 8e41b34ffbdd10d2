#include "spatial/pool.h"

#include "spatial/pages.h"

namespace ambit::spatial {
namespace {

constexpr size_t kLargestPooledBlock = 64 << 10;

}  // namespace

Pool::Pool() : blocks_({.largest_required_pool_block = kLargestPooledBlock}, Pages()) {}

void* Pool::do_allocate(size_t bytes, size_t alignment) {
  const std::lock_guard lock(mutex_);
  if (on_loan_ + bytes > budget_) throw OverBudget();
  void* block = blocks_.allocate(bytes, alignment);
  on_loan_ += bytes;
  return block;
}

void Pool::do_deallocate(void* block, size_t bytes, size_t alignment) {
  const std::lock_guard lock(mutex_);
  blocks_.deallocate(block, bytes, alignment);
  on_loan_ -= bytes;
}

}  // namespace ambit::spatial
