#pragma once

namespace ambit::client {

// What ambit_set_waker was given.
struct Waker {
  void operator()() const {
    if (wake != nullptr) wake(context);
  }

  void (*wake)(void*) = nullptr;
  void* context = nullptr;
};

}  // namespace ambit::client
