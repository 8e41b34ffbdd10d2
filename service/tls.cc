#include "service/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "service/host.h"

namespace ambit::service {
namespace {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

// Reads the file into `text`, and returns its first object of one kind.
template <typename Object>
absl::StatusOr<Owned<Object>> ReadPem(const char* flag, const std::string& path, const char* kind,
                                      Object* (*parse)(BIO*, Object**, pem_password_cb*, void*),
                                      void (*free)(Object*), std::string& text) {
  const auto refusal = [&](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat("--", flag, words...));
  };
  if (path.empty()) return refusal(" is needed for TLS");
  absl::StatusOr<std::string> read = ReadTextFile(path);
  if (!read.ok()) return refusal(": ", read.status().message());
  text = *std::move(read);
  const Owned<BIO> input(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_vfree);
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  Owned<Object> object(parse(input.get(), nullptr, no_passphrase, nullptr), free);
  if (!object) return refusal(": ", path, " holds no ", kind, " in PEM form");
  return object;
}

absl::StatusOr<Owned<X509>> ReadCertificate(const char* flag, const std::string& path,
                                            std::string& text) {
  return ReadPem(flag, path, "certificate", PEM_read_bio_X509, X509_free, text);
}

}  // namespace

absl::StatusOr<std::optional<TlsFiles>> ReadTlsFiles(const ServerOptions& options) {
  const bool mutual = !options.tls_client_ca_file.empty();
  if (options.tls_cert_file.empty() && options.tls_key_file.empty() && !mutual) return std::nullopt;
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };

  TlsFiles files;
  const auto cert = ReadCertificate("tls_cert_file", options.tls_cert_file, files.cert);
  if (!cert.ok()) return cert.status();
  const auto key = ReadPem("tls_key_file", options.tls_key_file, "unencrypted private key",
                           PEM_read_bio_PrivateKey, EVP_PKEY_free, files.key);
  if (!key.ok()) return key.status();
  if (X509_check_private_key(cert->get(), key->get()) != 1) {
    return absl::InvalidArgumentError("--tls_key_file is not the key of --tls_cert_file");
  }
  if (mutual) {
    const auto ca =
        ReadCertificate("tls_client_ca_file", options.tls_client_ca_file, files.client_ca);
    if (!ca.ok()) return ca.status();
  }
  return files;
}

}  // namespace ambit::service
