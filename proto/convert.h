// Copies between the plain structs and the Protobuf messages of the same names. Include
// ambit/v1/interest.pb.h to use it.
//
// Each function overwrites its destination and reuses the memory of its lists. None validates: an
// unknown enum number arrives as it is, for proto/validate.h to refuse.
#pragma once

#include <optional>
#include <vector>

#include "ambit/deltas.h"
#include "ambit/records.h"
#include "proto/changes.h"

namespace ambit {

namespace v1 {
class Connection;
class ConnectionDelta;
class Entity;
class QueryRegionRequest;
class TickRequest;
class Warning;
class WorldConfig;
}  // namespace v1

void ToProto(const WorldConfig& from, v1::WorldConfig& to);
void FromProto(const v1::WorldConfig& from, WorldConfig& to);

// A message holds only one cull distance, so validate an entity before converting it.
void ToProto(const Entity& from, v1::Entity& to);
void FromProto(const v1::Entity& from, Entity& to);

void ToProto(const Connection& from, v1::Connection& to);
void FromProto(const v1::Connection& from, Connection& to);

// Leaves the request's `world`, `epoch` and `tick` as they are.
void ToProto(const Changes& from, v1::TickRequest& to);
void FromProto(const v1::TickRequest& from, Changes& to);

// Leaves the request's `world` as it is. A request without a region gives nullopt.
void ToProto(const Region& from, v1::QueryRegionRequest& to);
void FromProto(const v1::QueryRegionRequest& from, std::optional<Region>& to);

void ToProto(const Warning& from, v1::Warning& to);
void FromProto(const v1::Warning& from, Warning& to);

void ToProto(const ConnectionDelta& from, v1::ConnectionDelta& to);
// The result views `from`'s lists of ids, and `reasons`, which this fills.
ConnectionDelta ViewProto(const v1::ConnectionDelta& from, std::vector<Reason>& reasons);

// A number too large for a Reason gives kUnspecified.
constexpr Reason ReasonFromProto(int number) {
  return number >= 0 && number <= 255 ? static_cast<Reason>(number) : Reason::kUnspecified;
}

}  // namespace ambit
