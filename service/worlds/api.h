// What each RPC does, from request message to response message. No gRPC here.
#pragma once

#include <cstddef>
#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "proto/reused_message.h"
#include "service/worlds/worlds.h"

namespace ambit::v1 {
class CreateWorldRequest;
class CreateWorldResponse;
class DeleteWorldRequest;
class DeleteWorldResponse;
class ExplainRequest;
class ExplainResponse;
class GetObserversRequest;
class GetObserversResponse;
class GetRelevantSetRequest;
class GetRelevantSetResponse;
class ListWorldsRequest;
class ListWorldsResponse;
class QueryRegionRequest;
class QueryRegionResponse;
class TickRequest;
class TickResponse;
}  // namespace ambit::v1

namespace ambit::service {

absl::Status Handle(Worlds&, const v1::CreateWorldRequest&, v1::CreateWorldResponse&);
absl::Status Handle(Worlds&, const v1::DeleteWorldRequest&, v1::DeleteWorldResponse&);
absl::Status Handle(Worlds&, const v1::GetRelevantSetRequest&, v1::GetRelevantSetResponse&);
absl::Status Handle(Worlds&, const v1::ExplainRequest&, v1::ExplainResponse&);
absl::Status Handle(Worlds&, const v1::QueryRegionRequest&, v1::QueryRegionResponse&);
absl::Status Handle(Worlds&, const v1::GetObserversRequest&, v1::GetObserversResponse&);
absl::Status ListWorlds(Worlds&, absl::FunctionRef<bool(const std::string&)> may_read,
                        const v1::ListWorldsRequest&, v1::ListWorldsResponse&);
// May take the request's memory, as may TickStream::Tick. Both need the request's `encoding` only
// if the worlds are recorded.
absl::Status Handle(Worlds&, v1::TickRequest&, v1::TickResponse&, const absl::Cord& encoding = {});

// One stream's ticks, with the buffers that they reuse.
class TickStream {
 public:
  // Sends one part, and returns false if the caller is gone. It may block: no lock is held.
  using Send = absl::FunctionRef<bool(const v1::TickResponse&)>;

  // The lists of one part. The rest of 1 MiB is for the tick's number and its few warnings.
  static constexpr size_t kPartBytes = (1 << 20) - (16 << 10);

  explicit TickStream(Worlds& worlds, size_t part_bytes = kPartBytes)
      : worlds_(worlds), part_bytes_(part_bytes) {}
  TickStream(const TickStream&) = delete;
  ~TickStream() { Follow(nullptr); }

  absl::Status Tick(v1::TickRequest& request, Send send, const absl::Cord& encoding = {});

 private:
  void Follow(const Worlds::Handle& world);

  Worlds& worlds_;
  const size_t part_bytes_;
  std::weak_ptr<HostedWorld> world_;  // Of its last tick.
  size_t largest_request_bytes_ = 0;  // Since the buffers were last freed.
  Changes changes_;
  std::vector<ConnectionDelta> pieces_;
  ReusedMessage<v1::TickResponse> parts_;
};

}  // namespace ambit::service
