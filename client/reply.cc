#include "client/reply.h"

#include <algorithm>

namespace ambit::client {

void Reply::Add(const ConnectionDelta& piece) {
  auto delta = std::ranges::lower_bound(deltas, piece.connection, {}, &Delta::connection);
  if (delta == deltas.end() || delta->connection != piece.connection) {
    delta = deltas.insert(delta, {.connection = piece.connection});
  }
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(delta->left, piece.left);
  append(delta->left_reasons, piece.left_reasons);
  append(delta->entered, piece.entered);
  append(delta->updates, piece.updates);
  append(delta->first_updates, piece.first_updates);
  append(delta->left_unsent, piece.left_unsent);
  delta->set_size = piece.set_size;
  delta->set_checksum = piece.set_checksum;
}

}  // namespace ambit::client
