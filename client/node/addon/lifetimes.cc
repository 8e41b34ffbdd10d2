// What JavaScript cannot do through koffi: open and close clients without a thread of libuv's pool,
// hear from a client's thread, and close every client when a worker is terminated.
//
// It links none of Ambit's libraries. src/native.ts loads one, and passes its functions' addresses.
#define NAPI_VERSION 8
#define NODE_ADDON_API_CPP_EXCEPTIONS
#define NODE_ADDON_API_CPP_EXCEPTIONS_ALL
#define NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS  // As while a worker is terminated.
#include <napi.h>

#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <system_error>
#include <utility>

#include "ambit/c/runtimes.h"

namespace {

template <typename Pointer>
Pointer ToPointer(const Napi::Value& address) {
  bool lossless = false;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): koffi gives pointers as integers.
  return reinterpret_cast<Pointer>(address.As<Napi::BigInt>().Uint64Value(&lossless));
}

// From a Span of src/native.ts.
template <typename Item>
std::pair<const Item*, size_t> ToSpan(const Napi::Value& value) {
  const auto span = value.As<Napi::Object>();
  return {ToPointer<const Item*>(span.Get("data")), span.Get("size").ToNumber().Uint32Value()};
}

ambit_fields ToFields(const Napi::Value& value) {
  const auto [data, size] = ToSpan<ambit_field>(value);
  return {data, size};
}

// One client, from the start of its opening to the end of its closing. Either may take seconds, so
// each has a thread of its own. The listener hears (id, event, client).
class Lifetime {
 public:
  Lifetime(std::uint32_t id, Napi::ThreadSafeFunction listener) : id_(id), listener_(listener) {}

  // Posts "opened", with null if it is out of memory or threads.
  void Open(const std::function<ambit_client*()>& open, decltype(&ambit_close) close) {
    close_ = close;
    try {
      opening_ = std::async(std::launch::async, [=, this] {
        ambit_client* client = open();
        Post("opened", client);
        return client;
      });
    } catch (const std::system_error&) {
      Post("opened", nullptr);
    }
  }

  // From now on, posts "woken" whenever the client has news.
  void Watch(decltype(&ambit_set_waker) set_waker, ambit_client* client) {
    set_waker(client, [](void* self) { static_cast<Lifetime*>(self)->Post("woken"); }, this);
  }

  // Posts "closed". Only the first call does anything.
  void Close() {
    if (std::exchange(is_closing_, true)) return;
    const auto close = [this] {
      if (opening_.valid()) close_(opening_.get());
      Post("closed");
    };
    try {
      closing_ = std::async(std::launch::async, close);
    } catch (const std::system_error&) {
      close();
    }
  }

 private:
  void Post(const char* event, const ambit_client* client = nullptr) const {
    const std::uint64_t address = reinterpret_cast<std::uintptr_t>(client);
    listener_.NonBlockingCall([id = id_, event, address](Napi::Env env, Napi::Function listener) {
      listener({Napi::Number::New(env, id), Napi::String::New(env, event),
                Napi::BigInt::New(env, address)});
    });
  }

  const std::uint32_t id_;
  const Napi::ThreadSafeFunction listener_;
  decltype(&ambit_close) close_ = nullptr;
  bool is_closing_ = false;
  std::future<ambit_client*> opening_;
  std::future<void> closing_;  // Last, since destroying it waits for the thread.
};

// Those of the main thread, or of one worker. src/addon.ts describes each function.
class Lifetimes : public Napi::Addon<Lifetimes> {
 public:
  Lifetimes(Napi::Env /*env*/, Napi::Object exports) {
    DefineAddon(
        exports,
        {InstanceMethod("listen", &Lifetimes::Listen),
         InstanceMethod("keepAlive", &Lifetimes::KeepAlive),
         InstanceMethod("open", &Lifetimes::Open), InstanceMethod("watch", &Lifetimes::Watch),
         InstanceMethod("close", &Lifetimes::Close), InstanceMethod("forget", &Lifetimes::Forget),
         InstanceMethod("closeAll", &Lifetimes::CloseAllNow)});
  }

 private:
  void Listen(const Napi::CallbackInfo& call) {
    listener_ = Napi::ThreadSafeFunction::New(call.Env(), call[0].As<Napi::Function>(), "ambit",
                                              /*maxQueueSize=*/0, /*initialThreadCount=*/1);
    listener_.Unref(call.Env());
    // Hooks run newest first, so the listener outlasts every thread that posts to it.
    call.Env().AddCleanupHook([this] { CloseAll(); });
  }

  void KeepAlive(const Napi::CallbackInfo& call) {
    if (call[0].ToBoolean()) {
      listener_.Ref(call.Env());
    } else {
      listener_.Unref(call.Env());
    }
  }

  void Open(const Napi::CallbackInfo& call) {
    const std::uint32_t id = call[0].ToNumber();
    const auto functions = call[1].As<Napi::Object>();
    const ambit_fields config = ToFields(call[2]);
    const ambit_fields options = ToFields(call[3]);
    std::function<ambit_client*()> open;
    if (call[4].IsUndefined()) {
      const auto unnamed = ToPointer<decltype(&ambit_open_embedded_fields)>(functions.Get("open"));
      open = [=] { return unnamed(config, options); };
    } else {
      const auto named = ToPointer<decltype(&ambit_open_remote_fields)>(functions.Get("open"));
      const auto name = ToSpan<char>(call[4]);
      open = [=] { return named(name.first, name.second, config, options); };
    }
    Lifetime& lifetime = lifetimes_.try_emplace(id, id, listener_).first->second;
    lifetime.Open(open, ToPointer<decltype(&ambit_close)>(functions.Get("close")));
  }

  void Watch(const Napi::CallbackInfo& call) {
    const Napi::Value set_waker = call[1].As<Napi::Object>().Get("setWaker");
    lifetimes_.at(call[0].ToNumber())
        .Watch(ToPointer<decltype(&ambit_set_waker)>(set_waker), ToPointer<ambit_client*>(call[2]));
  }

  void Close(const Napi::CallbackInfo& call) { lifetimes_.at(call[0].ToNumber()).Close(); }
  void Forget(const Napi::CallbackInfo& call) { lifetimes_.erase(call[0].ToNumber()); }
  void CloseAllNow(const Napi::CallbackInfo& /*call*/) { CloseAll(); }

  // Together, since each may wait a second for a server that is away.
  void CloseAll() {
    for (auto& [id, lifetime] : lifetimes_) lifetime.Close();
    lifetimes_.clear();
  }

  Napi::ThreadSafeFunction listener_;
  std::map<std::uint32_t, Lifetime> lifetimes_;
};

}  // namespace

NODE_API_ADDON(Lifetimes)
