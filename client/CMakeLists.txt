ambit_library(ambit_client
  SOURCES mailbox.cc pending_tick.cc records.cc reply.cc session.cc threaded_client.cc told_sets.cc
  PUBLIC ambit_types absl::btree absl::flat_hash_map absl::flat_hash_set Threads::Threads)
target_include_directories(ambit_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

add_library(ambit_client_c OBJECT c_handle.cc)
target_link_libraries(ambit_client_c PRIVATE ambit_client)

# Ambit::headers: the public headers alone, which is all that smoothing needs.
add_library(ambit_headers INTERFACE)
add_library(Ambit::headers ALIAS ambit_headers)
set_target_properties(ambit_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(ambit_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/proto>)
target_compile_features(ambit_headers INTERFACE cxx_std_20)

# Declares the static ambit_client_KIND for this project's programs, and for games the shared
# Ambit::KIND, which adds the C interface and exports nothing but the public functions.
function(ambit_client_library kind)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  ambit_library(ambit_client_${kind}
    SOURCES ${arg_SOURCES} PUBLIC ambit_client PRIVATE ${arg_PRIVATE})

  add_library(ambit_${kind} SHARED c_${kind}.cc)
  add_library(Ambit::${kind} ALIAS ambit_${kind})
  target_link_libraries(ambit_${kind}
    PUBLIC ambit_headers PRIVATE ambit_client_c ambit_client_${kind})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(ambit_${kind} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
  set_target_properties(ambit_${kind} PROPERTIES
    EXPORT_NAME ${kind} LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()

ambit_client_library(embedded SOURCES embedded.cc PRIVATE ambit_relevancy)
set(tests c_handle_test.cc pending_tick_test.cc session_test.cc smoothing_test.cc test_game.cc)
set(tested ambit_client_c ambit_client_embedded ambit_reference)
if(AMBIT_WITH_GRPC)
  find_package(OpenSSL REQUIRED)
  ambit_client_library(remote
    SOURCES credentials.cc grpc_transport.cc remote.cc
    PRIVATE ambit_proto absl::cleanup OpenSSL::Crypto)
  list(APPEND tests remote_test.cc)
  list(APPEND tested ambit_client_remote ambit_service)
endif()
ambit_test(client_test SOURCES ${tests} c_embedded.cc LIBRARIES ${tested})
