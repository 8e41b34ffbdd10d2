#include "client/remote/tick_stream.h"

#include <algorithm>
#include <iterator>

#include "proto/convert.h"

namespace ambit::client {

absl::Status TickStream::Exchange(const v1::TickRequest& request, std::chrono::milliseconds timeout,
                                  Reply& reply) {
  calls_.Begin(timeout);
  if (!stream_) {
    context_ = calls_.NewContext();
    stream_ = calls_.stub().AsyncStreamTicks(context_.get(), calls_.queue(), this);
    if (!calls_.Await(*context_)) return Finish();
  }
  stream_->Write(request, this);
  if (!calls_.Await(*context_)) return Finish();
  traffic_.bytes_sent += request.GetCachedSize();

  for (bool more = true; more;) {
    v1::TickResponse& part = response_.Fresh();
    stream_->Read(&part, this);
    if (!calls_.Await(*context_)) return Finish();
    traffic_.bytes_received += part.ByteSizeLong();
    if (part.tick() != request.tick()) return absl::DataLossError("the answer is to another tick");
    AddPart(part, reply);
    more = part.more();
  }
  return calls_.Outcome(grpc::Status::OK, *context_);
}

void TickStream::AddPart(const v1::TickResponse& part, Reply& reply) {
  for (const auto& message : part.deltas()) {
    ConnectionDelta delta;
    FromProto(message, delta, reasons_);
    reply.Add(delta);
  }
  for (const auto& message : part.warnings()) {
    Warning warning;
    FromProto(message, warning);
    AddWarning(std::move(warning), reply.warnings);
  }
  for (const auto& writer : part.writers()) FromProto(writer, reply.writers.emplace_back());
  for (const auto& one : part.handovers()) FromProto(one, reply.handovers.emplace_back());
  std::ranges::copy(part.taken_entities(), std::back_inserter(reply.taken_entities));
  std::ranges::copy(part.taken_connections(), std::back_inserter(reply.taken_connections));
}

// Never OK: a stream that ends has left a tick without its answer.
absl::Status TickStream::Finish() {
  grpc::Status finished;
  stream_->Finish(&finished, this);
  calls_.Await(*context_);
  absl::Status status = finished.ok() ? absl::UnavailableError("the service ended the stream")
                                      : calls_.Outcome(finished, *context_);
  Cancel();
  return status;
}

// The stream lives in its context's memory, so it goes first.
void TickStream::Cancel() {
  if (context_) context_->TryCancel();
  stream_.reset();
  context_.reset();
}

}  // namespace ambit::client
