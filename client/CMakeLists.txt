# Programs of this project link the static libraries. Games link the shared ones, below.
ambit_library(ambit_client
  SOURCES mailbox.cc pending_tick.cc records.cc reply.cc session.cc threaded_client.cc told_sets.cc
  PUBLIC ambit_types absl::btree absl::flat_hash_map absl::flat_hash_set Threads::Threads)
target_include_directories(ambit_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

ambit_library(ambit_client_embedded SOURCES embedded.cc PUBLIC ambit_client PRIVATE ambit_relevancy)
if(AMBIT_WITH_GRPC)
  ambit_library(ambit_client_remote
    SOURCES credentials.cc grpc_transport.cc remote.cc PUBLIC ambit_client PRIVATE ambit_proto)
endif()
