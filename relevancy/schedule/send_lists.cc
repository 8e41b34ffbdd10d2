#include "relevancy/schedule/send_lists.h"

namespace ambit::relevancy {

void SendLists::Clear() {
  for (auto* list : {&updates_, &first_updates_, &left_unsent_}) Recycle(*list);
  Recycle(sent_bytes_);
  ends_.clear();
  deltas_.clear();
}

void SendLists::Finish(std::vector<ConnectionDelta>& deltas) {
  deltas.swap(deltas_);
  Ends begins;
  for (size_t i = 0; i < deltas.size(); begins = ends_[i++]) {
    const auto part = [&](std::span<const EntityId> list, size_t Ends::* end) {
      return list.subspan(begins.*end, ends_[i].*end - begins.*end);
    };
    deltas[i].updates = part(updates_, &Ends::updates);
    deltas[i].first_updates = part(first_updates_, &Ends::first_updates);
    deltas[i].left_unsent = part(left_unsent_, &Ends::left_unsent);
  }
}

}  // namespace ambit::relevancy
