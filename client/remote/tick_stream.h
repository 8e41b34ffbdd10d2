#pragma once

#include <memory>
#include <vector>

#include "client/remote/calls.h"
#include "client/remote/transport.h"
#include "proto/reused_message.h"

namespace ambit::client {

// StreamTicks. It opens the stream for the first request, and again after any failure.
class TickStream {
 public:
  explicit TickStream(Calls& calls) : calls_(calls) {}
  ~TickStream() { Cancel(); }

  // Adds the answer to `reply`; after a failure, part of it.
  absl::Status Exchange(const v1::TickRequest& request, std::chrono::milliseconds timeout,
                        Reply& reply);
  void Cancel();
  Transport::Traffic TakeTraffic() { return std::exchange(traffic_, {}); }

 private:
  void AddPart(const v1::TickResponse& part, Reply& reply);
  absl::Status Finish();

  Calls& calls_;
  std::unique_ptr<Calls::Context> context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>> stream_;
  ReusedMessage<v1::TickResponse> response_;
  std::vector<Reason> reasons_;
  Transport::Traffic traffic_;
};

}  // namespace ambit::client
