// A program with its own stubs for interest.proto, beside Ambit::remote and Ambit::recorded.
//
// Usage: with_stubs ADDRESS RECORDING

#include <grpcpp/create_channel.h>

#include <iostream>

#include "ambit/client.h"
#include "ambit/v1/interest.grpc.pb.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto remote = ambit::OpenRemote("with-stubs", {}, {.address = argv[1]});
  const auto recorded = ambit::OpenRecorded(argv[2], {});
  for (ambit::Client* world : {remote.get(), recorded.get()}) {
    world->PutEntity({.id = 1, .position = ambit::Vector3{0, 0, 0}});
    world->PutEntity({.id = 2, .position = ambit::Vector3{9000, 0, 0}});
    world->PutConnection({.id = 7, .viewers = {{.view_target = 1}}});
    if (!world->EndFrame(ambit::Client::Clock::now() + std::chrono::seconds(10))) return 1;
  }

  const auto stub = ambit::v1::InterestService::NewStub(
      grpc::CreateChannel(argv[1], grpc::InsecureChannelCredentials()));
  grpc::ClientContext context;
  ambit::v1::GetRelevantSetRequest request;
  request.set_world("with-stubs");
  request.set_connection(7);
  ambit::v1::GetRelevantSetResponse response;
  if (!stub->GetRelevantSet(&context, request, &response).ok()) return 1;
  for (const auto id : response.entities()) std::cout << "7 has " << id << '\n';
}
