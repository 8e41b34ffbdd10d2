#include "client/session.h"

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

namespace ambit::client {
namespace {

using Clock = Client::Clock;

// The stream or the service broke, and the world may have survived.
bool IsBreak(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || absl::IsAborted(status) || absl::IsInternal(status) ||
         absl::IsUnknown(status);
}

// The service does not hold the world that the client does.
bool NeedsRebuild(const absl::Status& status) {
  return absl::IsNotFound(status) || absl::IsFailedPrecondition(status) || absl::IsDataLoss(status);
}

absl::Status Closed() { return absl::CancelledError("the client is closed"); }

}  // namespace

Session::Session(std::unique_ptr<Transport> transport, bool scheduled,
                 const SessionOptions& options, Mailbox& mailbox)
    : transport_(std::move(transport)), options_(options), mailbox_(mailbox), told_(scheduled) {
  transport_->SetWhileWaiting([this] { return MergeCommits(); });
}

void Session::Run() {
  // An exception that left this thread would end the game's process.
  try {
    mailbox_.Fail(Serve());
    transport_->Delete();
  } catch (const std::bad_alloc&) {
    mailbox_.Fail(absl::ResourceExhaustedError("out of memory"));
  } catch (const std::exception& error) {
    mailbox_.Fail(absl::InternalError(error.what()));
  }
}

absl::Status Session::Serve() {
  absl::Status status = Retry([&] { return transport_->Create(); });
  mailbox_.SetRetrying(absl::OkStatus());
  faults_ = 0;
  auto idle_at = Clock::now() + Transport::kIdlePeriod;
  while (status.ok()) {
    // Asked first, so that the tick has every commit made before the game gave it room.
    const bool room = mailbox_.HasRoom();
    if (!MergeCommits()) break;
    if (!pending_.empty() && room) {
      status = AnswerPendingTick();
    } else if (Clock::now() >= idle_at) {
      transport_->Idle();
    } else {
      mailbox_.Await(idle_at, /*wants_room=*/!pending_.empty());
      continue;
    }
    idle_at = Clock::now() + Transport::kIdlePeriod;
  }
  return status.ok() ? Closed() : status;
}

absl::Status Session::AnswerPendingTick() {
  const auto began = Clock::now();
  auto parcel = std::make_unique<Parcel>();
  parcel->stamp = pending_.Take(records_, in_flight_);
  DropRemovedConnections(*parcel);

  if (MostBytes(in_flight_) <= (tick_ == 0 ? options_.load_request_bytes : options_.tick_bytes)) {
    absl::Status status = SendTick(*parcel);
    if (status.ok()) {
      faults_ = losses_ = 0;
      Deliver(std::move(parcel), began);
      records_.Apply(in_flight_);  // After the answer, to keep it out of the round trip.
      in_flight_.Clear();
      return status;
    }
    if (!NeedsRebuild(status)) return status;
    // The service is back, so pause only if it keeps losing the world.
    faults_ = losses_++;
    if (!BackOff(status)) return Closed();
    parcel->answer.rebuilt = true;
  } else {
    parcel->answer.rebuilt = tick_ != 0;
  }

  absl::Status status = Rebuild(*parcel);
  if (status.ok()) Deliver(std::move(parcel), began);
  return status;
}

absl::Status Session::SendTick(Parcel& parcel) {
  absl::Status status = Retry([&] {
    parcel.reply = {};
    return transport_->Tick(tick_ + 1, in_flight_, parcel.reply);
  });
  if (!status.ok()) return status;
  ++tick_;
  return told_.Advance(parcel.reply.deltas);
}

absl::Status Session::Rebuild(Parcel& parcel) {
  FormerWorld former(records_);
  const auto settle = [&] {
    time_ = *in_flight_.time;
    former.NoteRemoved(in_flight_.remove_entities);
    records_.Apply(in_flight_);
    in_flight_ = {};
  };
  settle();

  // Only a first load finds the world as Create left it.
  for (bool create = parcel.answer.rebuilt;; create = parcel.answer.rebuilt = true) {
    absl::Status status = create ? transport_->Create() : absl::OkStatus();
    if (status.ok()) {
      tick_ = 0;
      if (create && !pending_.empty()) {
        parcel.stamp = pending_.Take(records_, in_flight_);
        DropRemovedConnections(parcel);
        settle();
      }
      status = Load(parcel.reply);
    }
    if (status.ok()) status = told_.Replace(parcel.reply.deltas, former);
    if (!IsBreak(status) && !NeedsRebuild(status)) return status;
    if (!BackOff(status)) return Closed();
  }
}

absl::Status Session::Load(Reply& reply) {
  reply = {};
  return records_.Load(options_.load_request_bytes, [&](Changes& part) {
    part.time = time_;
    return MergeCommits() ? transport_->Tick(++tick_, part, reply) : Closed();
  });
}

void Session::DropRemovedConnections(Parcel& parcel) {
  std::vector<ConnectionId>& removed = parcel.removed_connections;
  for (const ConnectionId id : in_flight_.remove_connections) {
    told_.Drop(id);
    const auto place = std::ranges::lower_bound(removed, id);
    if (place == removed.end() || *place != id) removed.insert(place, id);
  }
}

void Session::Deliver(std::unique_ptr<Parcel> parcel, Clock::time_point began) {
  parcel->views.reserve(parcel->reply.deltas.size());
  for (const Delta& delta : parcel->reply.deltas) parcel->views.push_back(delta.View());
  const Transport::Traffic traffic = transport_->TakeTraffic();
  Answer& answer = parcel->answer;
  answer.commit = parcel->stamp.number;
  answer.removed_connections = parcel->removed_connections;
  answer.deltas = parcel->views;
  answer.warnings = parcel->reply.warnings;
  answer.round_trip = Clock::now() - began;
  answer.bytes_sent = traffic.bytes_sent;
  answer.bytes_received = traffic.bytes_received;
  mailbox_.Deliver(std::move(parcel));
}

absl::Status Session::Retry(const std::function<absl::Status()>& attempt) {
  for (;;) {
    absl::Status status = attempt();
    if (!IsBreak(status)) return status;
    if (!BackOff(status)) return Closed();
  }
}

bool Session::BackOff(const absl::Status& fault) {
  mailbox_.SetRetrying(fault);
  auto until = Clock::now();
  if (faults_ > 0) {
    constexpr std::uint64_t kMostDoublings = 16;
    const int factor = 1 << std::min(faults_ - 1, kMostDoublings);
    const Clock::duration bound = std::min(options_.max_backoff, options_.first_backoff * factor);
    until += Clock::duration(
        std::uniform_int_distribution<Clock::rep>(bound.count() / 2, bound.count())(jitter_));
  }
  ++faults_;

  while (MergeCommits()) {
    if (Clock::now() >= until) return true;
    mailbox_.Await(until, /*wants_room=*/false);
  }
  return false;
}

bool Session::MergeCommits() {
  const bool open = mailbox_.Collect(logs_);
  for (CommitLog& log : logs_) {
    pending_.Merge(log);
    pending_.Prune(records_, in_flight_);
    log.Clear();
    // A load's buffer is far larger than any later tick needs.
    constexpr size_t kMostPutsKept = 4096;
    if (log.arguments.put_entities.capacity() > kMostPutsKept) log = {};
  }
  return open;
}

}  // namespace ambit::client
