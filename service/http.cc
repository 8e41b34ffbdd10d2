#include "service/http.h"

#include <httplib.h>

#include <future>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace ambit::service {
namespace {

std::string ValueOf(const std::map<std::string, std::string>& values, const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

HttpRequest Plain(const httplib::Request& request) {
  HttpRequest plain{.parameters = {request.params.begin(), request.params.end()}};
  for (const auto& [name, value] : request.headers) {
    plain.headers.emplace(absl::AsciiStrToLower(name), value);
  }
  return plain;
}

}  // namespace

std::string HttpRequest::parameter(const std::string& name) const {
  return ValueOf(parameters, name);
}
std::string HttpRequest::header(const std::string& name) const { return ValueOf(headers, name); }

struct HttpServer::State {
  Address address;
  httplib::Server server;
  std::future<bool> listening;
};

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(Address address,
                                                              const Routes& routes) {
  if (!address.path.empty()) return absl::InvalidArgumentError("HTTP needs HOST:PORT");
  if (absl::Status status = address.CheckFree(); !status.ok()) return status;

  auto state = std::make_unique<State>();
  httplib::Server& server = state->server;
  // The default adds SO_REUSEPORT, with which a second server would silently share the port.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  // A connection holds a thread, so none may linger.
  server.new_task_queue = [] { return new httplib::ThreadPool(16); };
  server.set_keep_alive_max_count(1).set_keep_alive_timeout(1);
  server.set_read_timeout(1).set_write_timeout(2);
  // Answering before routing means that no request body is ever read.
  server.set_pre_routing_handler(
      [routes](const httplib::Request& request, httplib::Response& response) {
        HttpReply reply{.status = 404, .body = "not found\n"};
        if (request.method != "GET" && request.method != "HEAD") {
          reply = {.status = 405, .body = "use GET\n"};
        } else if (const auto route = routes.find(request.path); route != routes.end()) {
          reply = route->second(Plain(request));
        }
        response.status = reply.status;
        response.headers.insert(reply.headers.begin(), reply.headers.end());
        response.set_header("Content-Type", reply.content_type);
        response.body = std::move(reply.body);
        return httplib::Server::HandlerResponse::Handled;
      });

  if (address.port == 0) {
    address.port = server.bind_to_any_port(address.host);
  } else if (!server.bind_to_port(address.host, address.port)) {
    address.port = -1;
  }
  if (address.port < 0) {
    return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", address.host));
  }
  state->address = std::move(address);
  state->listening =
      std::async(std::launch::async, [&server] { return server.listen_after_bind(); });
  // stop() does nothing to a server that is not running yet.
  while (!server.is_running()) {
    if (state->listening.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready) {
      return absl::InternalError("the HTTP server stopped at once");
    }
  }
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(state)));
}

HttpServer::HttpServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

HttpServer::~HttpServer() {
  state_->server.stop();
  state_->listening.wait();
}

const Address& HttpServer::address() const { return state_->address; }

absl::Status ProbeHttp(const Address& address) {
  httplib::Client client(address.host, address.port);
  client.set_connection_timeout(2);
  client.set_read_timeout(2);
  const httplib::Result result = client.Get("/healthz");
  if (result && result->status == 200) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("http://", address.ToString(),
                   "/healthz: ", result ? absl::StrCat("status ", result->status) : "no answer"));
}

}  // namespace ambit::service
