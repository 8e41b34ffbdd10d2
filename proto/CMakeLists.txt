set(stem ${generated}/ambit/v1/interest)
add_custom_command(
  OUTPUT ${stem}.pb.cc ${stem}.pb.h ${stem}.grpc.pb.cc ${stem}.grpc.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated}
          --grpc_out=${generated} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ambit/v1/interest.proto
  DEPENDS ambit/v1/interest.proto)
ambit_library(ambit_proto
  SOURCES convert.cc details.cc moves.cc ${stem}.pb.cc ${stem}.grpc.pb.cc
  PUBLIC ambit_model gRPC::grpc++ protobuf::libprotobuf)
target_include_directories(ambit_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)

# The messages and stubs for the shared libraries have no descriptors. Protobuf aborts a process in
# which the same ones are registered twice, and a game may compile the proto too.
set(lite ${generated}/lite/ambit/v1/interest)
file(MAKE_DIRECTORY ${generated}/lite)
add_custom_command(
  OUTPUT ${lite}.pb.cc ${lite}.pb.h ${lite}.grpc.pb.cc ${lite}.grpc.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=lite:${generated}/lite
          --grpc_out=${generated}/lite --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ambit/v1/interest.proto
  DEPENDS ambit/v1/interest.proto)
ambit_library(ambit_lite_messages
  SOURCES convert.cc details.cc moves.cc ${lite}.pb.cc PUBLIC ambit_model protobuf::libprotobuf)
target_include_directories(ambit_lite_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}/lite>)
ambit_library(ambit_lite_stubs SOURCES ${lite}.grpc.pb.cc PUBLIC ambit_lite_messages gRPC::grpc++)

ambit_test(proto_test SOURCES convert_test.cc LIBRARIES ambit_proto)
