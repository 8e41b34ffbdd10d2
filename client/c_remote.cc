#include "client/c_handle.h"

namespace {

const char* OrEmpty(const char* text) { return text == nullptr ? "" : text; }

ambit::RemoteOptions FromC(const ambit_remote_options& from) {
  ambit::RemoteOptions to{.address = OrEmpty(from.address),
                          .token = OrEmpty(from.token),
                          .token_file = OrEmpty(from.token_file)};
  const ambit::TlsOptions tls{OrEmpty(from.tls_ca_file), OrEmpty(from.tls_cert_file),
                              OrEmpty(from.tls_key_file), OrEmpty(from.tls_server_name)};
  if (from.tls || !(tls.ca_file + tls.cert_file + tls.key_file + tls.server_name).empty()) {
    to.tls = tls;
  }
  using std::chrono::milliseconds;
  if (from.answer_timeout_ms != 0) to.answer_timeout = milliseconds(from.answer_timeout_ms);
  if (from.idle_interval_ms != 0) to.idle_interval = milliseconds(from.idle_interval_ms);
  return to;
}

}  // namespace

ambit_client* ambit_open_remote(const char* name, const ambit_world_config* config,
                                const ambit_remote_options* options) {
  return ambit::client::OpenHandle(config, [name, options](const ambit::WorldConfig& world) {
    return ambit::OpenRemote(OrEmpty(name), world,
                             FromC(options == nullptr ? ambit_remote_options{} : *options));
  });
}
