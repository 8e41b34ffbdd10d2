# The API as plain structs, and what makes them valid. No Protobuf here.
ambit_library(ambit_types SOURCES validate.cc PUBLIC absl::status absl::statusor absl::strings)
target_include_directories(ambit_types PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

if(NOT AMBIT_WITH_GRPC)
  return()
endif()

# The API as Protobuf messages and gRPC stubs.
set(generated ${PROJECT_BINARY_DIR}/generated)
set(stem ${generated}/ambit/v1/interest)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${stem}.pb.cc ${stem}.pb.h ${stem}.grpc.pb.cc ${stem}.grpc.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated}
          --grpc_out=${generated} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ambit/v1/interest.proto
  DEPENDS ambit/v1/interest.proto)
ambit_library(ambit_proto
  SOURCES convert.cc ${stem}.pb.cc ${stem}.grpc.pb.cc
  PUBLIC ambit_types gRPC::grpc++ protobuf::libprotobuf)
target_include_directories(ambit_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)

# The file that the server records and the load test replays.
find_package(ZLIB REQUIRED)
ambit_library(ambit_recording
  SOURCES recording.cc PUBLIC ambit_types absl::cord PRIVATE ambit_proto ZLIB::ZLIB)
