#pragma once

#include <cstdint>
#include <span>

#include "relevancy/connections.h"
#include "spatial/pool.h"

namespace ambit::relevancy {

enum class AccountId : std::uint32_t {};

// What the schedule knows of one entity in one connection's set.
struct Account {
  Seat seat;
  Slot slot;
  double listed_at;  // If it never was, a second before it entered.
  bool ever_listed = false;
  bool owed = false;
  std::uint32_t holder_index = 0;  // Its places in the Ledger's lists.
  std::uint32_t owed_index = 0;
};

// Which entities are owed to which connections. Each change takes constant time for each pair that
// it touches.
class Ledger {
 public:
  explicit Ledger(spatial::Pool& pool) : pool_(pool), accounts_(&pool) {}

  // An entity that enters is owed.
  void Open(Seat seat, Slot slot, double now);
  // Returns whether it was ever listed.
  bool Close(Seat seat, Slot slot);
  void CloseAll(Seat seat);

  // Makes it owed to every connection that has it.
  void OweAll(Slot slot);
  void Pay(AccountId id, double now);

  const Account& operator[](AccountId id) const { return accounts_[Raw(id)]; }
  // kNone if it is not in the set.
  AccountId Find(Seat seat, Slot slot) const;

  // In an order that depends only on the calls made.
  std::span<const AccountId> owed(Seat seat) const { return books_[seat].owed; }
  // Every connection that is owed something, and maybe others.
  spatial::HandleSet<Seat>& creditors() { return creditors_; }
  const spatial::HandleSet<Seat>& creditors() const { return creditors_; }

 private:
  struct Book {
    explicit Book(spatial::Pool* pool) : accounts(pool), owed(pool) {}

    spatial::PoolMap<Slot, AccountId> accounts;
    spatial::PoolVector<AccountId> owed;
  };

  Account& At(AccountId id) { return accounts_[Raw(id)]; }
  void Owe(AccountId id);
  // Takes an account out of a list that keeps its place in `index`.
  void Unlist(spatial::PoolVector<AccountId>& list, std::uint32_t Account::* index, AccountId id);

  spatial::Pool& pool_;
  spatial::HandleSource<AccountId> free_accounts_;
  spatial::PoolVector<Account> accounts_;
  spatial::Table<Seat, Book> books_;
  spatial::Table<Slot, spatial::PoolVector<AccountId>> holders_;
  spatial::HandleSet<Seat> creditors_;
};

}  // namespace ambit::relevancy
