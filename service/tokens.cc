#include "service/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "service/host.h"

namespace ambit::service {
namespace {

// Digests all have one length, so comparing them tells nothing of a token's.
Tokens::Digest DigestOf(absl::string_view token) {
  Tokens::Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

}  // namespace

Tokens::Digest Tokens::DigestOfHeader(std::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  const absl::string_view header(authorization.data(), authorization.size());
  if (!absl::StartsWithIgnoreCase(header, kScheme)) return {};
  return DigestOf(absl::StripAsciiWhitespace(header.substr(kScheme.size())));
}

absl::StatusOr<bool> Tokens::Reload() {
  const auto refusal = [](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat("--token_file: ", words...));
  };
  const absl::StatusOr<std::string> text = ReadTextFile(path_);
  if (!text.ok()) return refusal(text.status().message());

  auto digests = std::make_shared<std::vector<Digest>>();
  int number = 0;
  for (absl::string_view line : absl::StrSplit(*text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (!std::ranges::all_of(line, absl::ascii_isgraph)) {
      return refusal(path_, " line ", number, ": a token is printable ASCII without spaces");
    }
    digests->push_back(DigestOf(line));
  }
  if (digests->empty()) return refusal(path_, " holds no token");

  const std::lock_guard lock(mutex_);
  if (*digests == *digests_) return false;
  digests_ = std::move(digests);
  return true;
}

bool Tokens::Accepts(const Digest& digest) const {
  std::unique_lock lock(mutex_);
  const auto digests = digests_;
  lock.unlock();
  int matches = 0;
  for (const Digest& known : *digests) {
    matches += CRYPTO_memcmp(known.data(), digest.data(), digest.size()) == 0;
  }
  return matches > 0;
}

}  // namespace ambit::service
