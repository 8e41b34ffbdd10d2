// A server as an operator meets it: its program, its HTTP port and its files.
#pragma once

#include <grpcpp/generic/generic_stub.h>
#include <httplib.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <future>

#include "google/protobuf/empty.pb.h"
#include "service/testing/certificate.h"
#include "service/testing/server_fixture.h"

namespace ambit::service {

inline std::string Get(const std::string& address, const char* path) {
  const httplib::Result result = httplib::Client("http://" + address).Get(path);
  return result ? std::to_string(result->status) + " " + result->body : "no answer";
}

// The ambit-server program.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), AMBIT_SERVER_PATH);
    std::vector<char*> argv(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
    if (posix_spawn(&id_, argv[0], nullptr, nullptr, argv.data(), environ) != 0) std::abort();
  }
  ~Process() {
    if (id_ == 0) return;
    Signal(SIGKILL);
    Wait();
  }

  pid_t id() const { return id_; }
  void Signal(int signal) const { kill(id_, signal); }
  // The exit code, or -1 after a signal.
  int Wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  pid_t id_ = 0;
};

class OperationsTest : public ServerTest {
 protected:
  // Sets `answer` to the response's last field, which follows the copy of the request.
  grpc::Status Reflect(const std::string& version, int field, const std::string& name,
                       std::string& answer) {
    using google::protobuf::Empty;
    const std::string method =
        "/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo";
    Empty message;
    auto& fields = *Empty::GetReflection()->MutableUnknownFields(&message);
    fields.AddLengthDelimited(field, name);
    grpc::ClientContext context;
    Prepare(context);
    Empty response;
    std::promise<grpc::Status> status;
    grpc::TemplatedGenericStub<Empty, Empty>(channel_).UnaryCall(
        &context, method, {}, &message, &response,
        [&](const grpc::Status& outcome) { status.set_value(outcome); });
    const grpc::Status outcome = status.get_future().get();
    const auto& parts = Empty::GetReflection()->GetUnknownFields(response);
    answer = parts.empty() ? "" : parts.field(parts.field_count() - 1).length_delimited();
    return outcome;
  }

  static std::string FreeAddress() {
    return Server::Start({.listen = "127.0.0.1:0"}).value()->address();
  }

  std::unique_ptr<Process> Spawn(std::vector<std::string> flags) {
    const std::string address = "unix:" + folder_ + "/socket";
    flags.push_back("--listen=" + address);
    auto process = std::make_unique<Process>(std::move(flags));
    Connect(address);
    EXPECT_TRUE(
        channel_->WaitForConnected(std::chrono::system_clock::now() + std::chrono::minutes(1)));
    return process;
  }

  // Returns the paths of a self-signed certificate and its key.
  std::pair<std::string, std::string> Certificate(const std::string& name) {
    const std::string stem = folder_ + "/" + name;
    WriteCertificate(name, "IP:127.0.0.1", stem + ".crt", stem + ".key");
    return {stem + ".crt", stem + ".key"};
  }

  // The encoded answer of the health service.
  std::string Health() {
    grpc::ClientContext context;
    grpc::Slice slice;
    const grpc::ByteBuffer request(&slice, 1);
    grpc::ByteBuffer response;
    std::promise<void> done;
    grpc::GenericStub(channel_).UnaryCall(&context, "/grpc.health.v1.Health/Check", {}, &request,
                                          &response,
                                          [&](const grpc::Status&) { done.set_value(); });
    done.get_future().wait();
    return response.DumpToSingleSlice(&slice).ok() ? std::string(slice.begin(), slice.end()) : "";
  }
  static constexpr char kServing[] = "\x08\x01";
  static constexpr char kNotServing[] = "\x08\x02";
};

}  // namespace ambit::service
