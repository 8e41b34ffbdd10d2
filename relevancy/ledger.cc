#include "relevancy/ledger.h"

#include <algorithm>
#include <vector>

namespace ambit::relevancy {

void Ledger::Open(Seat seat, Slot slot, double now) {
  const AccountId id = free_accounts_.Take();
  if (Raw(id) == accounts_.size()) accounts_.emplace_back();
  spatial::PoolVector<AccountId>& holders = holders_.Reach(slot, &pool_);
  At(id) = {seat, slot, now - 1};
  At(id).holder_index = holders.size();
  holders.push_back(id);
  books_.Reach(seat, &pool_).accounts[slot] = id;
  Owe(id);
}

bool Ledger::Close(Seat seat, Slot slot) {
  Book& book = books_[seat];
  const AccountId id = Find(seat, slot);
  book.accounts.erase(slot);
  if (At(id).owed) Unlist(book.owed, &Account::owed_index, id);
  Unlist(holders_[slot], &Account::holder_index, id);
  spatial::Trim(holders_[slot], 4);
  free_accounts_.Return(id);
  return At(id).ever_listed;
}

void Ledger::CloseAll(Seat seat) {
  if (Raw(seat) >= books_.size()) return;
  std::vector<Slot> slots;
  for (const auto& [slot, id] : books_[seat].accounts) slots.push_back(slot);
  std::ranges::sort(slots);  // Or the map's order would reach the order of later updates.
  for (const Slot slot : slots) Close(seat, slot);
  books_[seat].accounts.rehash(0);
  books_[seat].owed.shrink_to_fit();
}

void Ledger::OweAll(Slot slot) {
  if (Raw(slot) >= holders_.size()) return;
  for (const AccountId id : holders_[slot]) Owe(id);
}

void Ledger::Owe(AccountId id) {
  Account& account = At(id);
  if (std::exchange(account.owed, true)) return;
  spatial::PoolVector<AccountId>& owed = books_[account.seat].owed;
  if (owed.empty()) creditors_.Insert(account.seat);
  account.owed_index = owed.size();
  owed.push_back(id);
}

void Ledger::Pay(AccountId id, double now) {
  Account& account = At(id);
  Unlist(books_[account.seat].owed, &Account::owed_index, id);
  account.owed = false;
  account.ever_listed = true;
  account.listed_at = now;
}

AccountId Ledger::Find(Seat seat, Slot slot) const {
  const auto it = books_[seat].accounts.find(slot);
  return it == books_[seat].accounts.end() ? kNone<AccountId> : it->second;
}

void Ledger::Unlist(spatial::PoolVector<AccountId>& list, std::uint32_t Account::* index,
                    AccountId id) {
  At(list.back()).*index = At(id).*index;
  list[At(id).*index] = list.back();
  list.pop_back();
}

}  // namespace ambit::relevancy
