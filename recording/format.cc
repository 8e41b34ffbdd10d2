#include "recording/format.h"

#include <zlib.h>

#include "absl/strings/str_cat.h"
#include "ambit/v1/interest.pb.h"
#include "proto/convert.h"

namespace ambit::recording {
namespace {

void AppendNumber(std::string& bytes, std::uint64_t number, int width) {
  for (int i = 0; i < width; ++i) bytes.push_back(static_cast<char>(number >> (8 * i)));
}

}  // namespace

std::uint32_t Crc(absl::string_view bytes, std::uint32_t so_far) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

Frame WorldFrame(const std::string& name, const WorldConfig& config) {
  v1::CreateWorldRequest request;
  request.set_world(name);
  ToProto(config, *request.mutable_config());
  return {.kind = FrameKind::kWorld, .payload = absl::Cord(request.SerializeAsString())};
}

Frame MapFrame(const MapGeometry& map) {
  v1::PutMapRequest request;
  ToProto(map, request);
  return {.kind = FrameKind::kMap, .payload = absl::Cord(request.SerializeAsString())};
}

Frame TickFrame(std::uint64_t tick, const Changes& changes, const Hashes& hashes) {
  v1::TickRequest request;
  ToProto(changes, request);
  return {FrameKind::kTick, tick, hashes, absl::Cord(request.SerializeAsString()), changes.writer};
}

Frame EndFrame(absl::string_view cause) {
  return {.kind = FrameKind::kEnd, .payload = absl::Cord(cause)};
}

Frame DropFrame(const absl::Cord& request) {
  Frame frame = EndFrame(kWorldDropped);
  frame.payload.Append(request);
  return frame;
}

Frame JoinFrame(std::uint64_t tick, WriterId writer, std::span<const WriterStatus> known_writers) {
  v1::CreateWorldRequest request;
  for (const WriterStatus& known : known_writers) ToProto(known, *request.add_known_writers());
  return {FrameKind::kJoin, tick, {}, absl::Cord(request.SerializeAsString()), writer};
}

std::string Encode(const Frame& frame) {
  std::string bytes;
  bytes.reserve(2 * kFrameHeaderBytes + frame.payload.size());
  if (frame.kind == FrameKind::kWorld) {
    absl::StrAppend(&bytes, kSignature);
    AppendNumber(bytes, kVersion, 4);
  }
  std::uint32_t crc = 0;
  for (const absl::string_view chunk : frame.payload.Chunks()) crc = Crc(chunk, crc);

  const size_t header = bytes.size();
  AppendNumber(bytes, static_cast<std::uint32_t>(frame.kind), 4);
  AppendNumber(bytes, frame.payload.size(), 4);
  for (const std::uint64_t number :
       {frame.tick, frame.hashes.sets, frame.hashes.signals, frame.hashes.schedule, frame.writer}) {
    AppendNumber(bytes, number, 8);
  }
  AppendNumber(bytes, crc, 4);
  AppendNumber(bytes, Crc(absl::string_view(bytes).substr(header)), 4);
  for (const absl::string_view chunk : frame.payload.Chunks()) {
    bytes.append(chunk.data(), chunk.size());
  }
  return bytes;
}

}  // namespace ambit::recording
