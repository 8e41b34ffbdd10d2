// The bodies that the page reads; page/api.js has their types. Ids are decimal strings, because
// JavaScript's numbers are exact only up to 2^53.
#pragma once

#include <span>
#include <string>

#include "service/inspector/frame.h"
#include "service/inspector/recordings.h"
#include "service/worlds/worlds.h"

namespace ambit::service {

std::string EncodeWorlds(std::span<const Worlds::Handle> worlds);
// `target_flags` has the load test reach this server.
std::string EncodeServer(const std::string& target_flags,
                         std::span<const Recordings::Listed> recordings);

// Little-endian: the length of a JSON object in 8 bytes, the object, and then the dots as arrays of
// 64-bit ids, of x and y as doubles, of a byte that is 1 for a pawn, and of a byte for the reason.
// In a world with writers, an array of 16-bit places in `writer_ids` follows.
std::string EncodeFrame(const Frame& frame);

std::string EncodeFloorPlan(std::span<const walls::PlanLine> lines);

std::string EncodeProfile(const Profile& profile);

}  // namespace ambit::service
