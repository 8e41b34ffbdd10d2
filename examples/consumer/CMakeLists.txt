# A game's own build. It uses an installed Ambit, or with -DAMBIT_GIT_URL=... builds one.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C CXX)

if(AMBIT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Ambit GIT_REPOSITORY ${AMBIT_GIT_URL} GIT_TAG ${AMBIT_GIT_TAG})
  FetchContent_MakeAvailable(Ambit)
else()
  find_package(Ambit 0.3 REQUIRED)
endif()

add_executable(game game.cc)
target_link_libraries(game PRIVATE Ambit::embedded)

if(TARGET Ambit::remote)
  add_executable(game_in_c game.c)
  target_link_libraries(game_in_c PRIVATE Ambit::embedded Ambit::remote)
endif()

if(WITH_STATIC_AMBIT)
  find_package(Ambit 0.3 REQUIRED COMPONENTS embedded_static)
  add_executable(static_game game.cc)
  target_link_libraries(static_game PRIVATE Ambit::embedded_static)
endif()

# A folder with what protoc and its gRPC plugin make of ambit/v1/interest.proto.
if(STUBS_DIR)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(own_grpc REQUIRED IMPORTED_TARGET grpc++ protobuf)
  add_library(stubs ${STUBS_DIR}/ambit/v1/interest.pb.cc ${STUBS_DIR}/ambit/v1/interest.grpc.pb.cc)
  target_include_directories(stubs PUBLIC ${STUBS_DIR})
  target_link_libraries(stubs PUBLIC PkgConfig::own_grpc)
  add_executable(with_stubs with_stubs.cc)
  target_link_libraries(with_stubs PRIVATE stubs Ambit::remote Ambit::recorded)
endif()
