#include "client/credentials.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <algorithm>
#include <fstream>
#include <tuple>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace ambit::client {
namespace {

absl::Status BadFile(const char* option, const std::string& path, const char* problem) {
  return absl::InvalidArgumentError(absl::StrCat("options: ", option, " \"", path, "\" ", problem));
}

// Without the byte order mark that some editors write.
absl::StatusOr<std::string> ReadText(const char* option, const std::string& path) {
  constexpr size_t kMaxBytes = size_t{1} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxBytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) return BadFile(option, path, "cannot be read");
  text.resize(file.gcount());
  if (text.size() > kMaxBytes) return BadFile(option, path, "is over 1 MiB");
  return std::string(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

absl::StatusOr<std::string> CheckToken(const char* option, absl::string_view token) {
  if (std::ranges::all_of(token, absl::ascii_isgraph)) return std::string(token);
  return absl::InvalidArgumentError(
      absl::StrCat("options: ", option, ": a token is printable ASCII without spaces"));
}

// The first object of its kind in `pem`, or null. Never asks for a passphrase.
template <auto Read>
auto* Parse(const std::string& pem) {
  BIO* input = BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size()));
  auto* object = Read(input, nullptr, [](char*, int, int, void*) { return -1; }, nullptr);
  BIO_free(input);
  return object;
}

// gRPC would report each of these as a service that is away, and the client would wait for ever.
absl::Status CheckPems(const TlsOptions& tls, const Pems& pems) {
  X509* root = Parse<PEM_read_bio_X509_AUX>(pems.roots);
  X509* certificate = Parse<PEM_read_bio_X509_AUX>(pems.certificate);
  EVP_PKEY* key = Parse<PEM_read_bio_PrivateKey>(pems.key);
  const absl::Cleanup release = [&] {
    X509_free(root);
    X509_free(certificate);
    EVP_PKEY_free(key);
    ERR_clear_error();
  };
  if (!tls.ca_file.empty() && root == nullptr) {
    return BadFile("tls.ca_file", tls.ca_file, "holds no certificate");
  }
  if (tls.cert_file.empty()) return absl::OkStatus();
  if (certificate == nullptr) {
    return BadFile("tls.cert_file", tls.cert_file, "holds no certificate");
  }
  if (key == nullptr) return BadFile("tls.key_file", tls.key_file, "holds no unencrypted key");
  if (X509_check_private_key(certificate, key) == 1) return absl::OkStatus();
  return BadFile("tls.key_file", tls.key_file, "is not the key of tls.cert_file");
}

}  // namespace

absl::StatusOr<Pems> ReadPems(const TlsOptions& tls) {
  if (tls.cert_file.empty() != tls.key_file.empty()) {
    return absl::InvalidArgumentError("options: tls.cert_file and tls.key_file go together");
  }
  Pems pems;
  for (const auto& [option, path, pem] : {std::tuple{"tls.ca_file", &tls.ca_file, &pems.roots},
                                          {"tls.cert_file", &tls.cert_file, &pems.certificate},
                                          {"tls.key_file", &tls.key_file, &pems.key}}) {
    if (path->empty()) continue;
    absl::StatusOr<std::string> text = ReadText(option, *path);
    if (!text.ok()) return text.status();
    if (!absl::StrContains(*text, "-----BEGIN ")) return BadFile(option, *path, "is not PEM");
    *pem = *std::move(text);
  }
  if (absl::Status status = CheckPems(tls, pems); !status.ok()) return status;
  return pems;
}

absl::StatusOr<std::string> ReadToken(const RemoteOptions& options) {
  if (options.token_file.empty()) return CheckToken("token", options.token);
  if (!options.token.empty()) {
    return absl::InvalidArgumentError("options: token and token_file are both set");
  }
  const absl::StatusOr<std::string> text = ReadText("token_file", options.token_file);
  if (!text.ok()) return text.status();
  for (absl::string_view line : absl::StrSplit(*text, absl::ByAnyChar("\r\n"))) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line.front() != '#') return CheckToken("token_file", line);
  }
  return BadFile("token_file", options.token_file, "holds no token");
}

}  // namespace ambit::client
