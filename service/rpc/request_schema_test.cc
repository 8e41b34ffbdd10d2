#include "google/protobuf/unknown_field_set.h"
#include "service/testing/operations_fixture.h"

namespace ambit::service {
namespace {

using google::protobuf::Message;
using google::protobuf::UnknownFieldSet;

UnknownFieldSet& UnknownFieldsOf(Message& message) {
  return *message.GetReflection()->MutableUnknownFields(&message);
}

// Calls `visit` with `message`, and then with a new message at each place that it has for one.
void ForEachPlace(Message& message, const std::function<void(Message&)>& visit) {
  visit(message);
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const google::protobuf::FieldDescriptor* const field = message.GetDescriptor()->field(i);
    if (field->message_type() == nullptr) continue;
    if (field->is_repeated())
      reflection.AddMessage(&message, field);  // So that it is not the first.
    ForEachPlace(field->is_repeated() ? *reflection.AddMessage(&message, field)
                                      : *reflection.MutableMessage(&message, field),
                 visit);
  }
}

class UnknownFieldsTest : public OperationsTest {
 protected:
  // To a stream, it is the only request.
  grpc::Status Send(const std::string& method, const Message& request) {
    grpc::ClientContext context;
    Prepare(context);
    google::protobuf::Empty response;
    std::promise<grpc::Status> status;
    grpc::TemplatedGenericStub<Message, google::protobuf::Empty>(channel_).UnaryCall(
        &context, "/ambit.v1.InterestService/" + method, {}, &request, &response,
        [&](const grpc::Status& outcome) { status.set_value(outcome); });
    return status.get_future().get();
  }
};

TEST_F(UnknownFieldsTest, AreRefusedInEveryRequestAtEveryDepth) {
  const auto process = Spawn({"--log_level=off"});
  const auto& service =
      *v1::TickRequest::descriptor()->file()->FindServiceByName("InterestService");
  int places = 0;
  for (int i = 0; i < service.method_count(); ++i) {
    const google::protobuf::MethodDescriptor& method = *service.method(i);
    const std::unique_ptr<Message> request(google::protobuf::MessageFactory::generated_factory()
                                               ->GetPrototype(method.input_type())
                                               ->New());
    ForEachPlace(*request, [&](Message& place) {
      UnknownFieldsOf(place).AddVarint(99, 1);
      EXPECT_THAT(Send(method.name(), *request),
                  Refused(grpc::INVALID_ARGUMENT, place.GetTypeName() + ": field 99 "))
          << method.name();
      UnknownFieldsOf(place).Clear();
      ++places;
    });
  }
  EXPECT_GT(places, 60);
}

TEST_F(UnknownFieldsTest, IncludeOneOfAnotherTypeAndChangeNothing) {
  const auto process = Spawn({"--log_level=off"});
  ASSERT_THAT(Create("w"), Succeeds());
  v1::TickRequest request = Crowd(1, 1);
  request.set_tick(1);
  constexpr int kPrivateTo = v1::Entity::kPrivateToFieldNumber;
  UnknownFieldsOf(*request.mutable_put_entities(0)).AddLengthDelimited(kPrivateTo, "\x02");
  EXPECT_THAT(Tick(request), Refused(grpc::INVALID_ARGUMENT,
                                     "ambit.v1.Entity: field " + std::to_string(kPrivateTo)));

  // A list of numbers may come packed or not.
  request = FromText<v1::TickRequest>("world: 'w' tick: 1");
  UnknownFieldsOf(request).AddVarint(v1::TickRequest::kRemoveEntitiesFieldNumber, 7);
  EXPECT_THAT(Tick(request), Succeeds());
}

}  // namespace
}  // namespace ambit::service
