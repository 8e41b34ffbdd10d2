// The directory of recordings. Other files may share it, and so may other servers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ambit::service {

// For a recording that begins now. `world` is a valid name.
std::string RecordingPath(const std::string& directory, const std::string& world,
                          std::uint64_t epoch);

// Deletes the recordings that no Writer has open, oldest first, until the recordings take at most
// `most_bytes`. Returns their paths. A file is a recording if it has both the name and the
// signature of one.
std::vector<std::string> PruneRecordings(const std::string& directory, size_t most_bytes);

}  // namespace ambit::service
