# A game's own build. It uses an installed Ambit, or with -DAMBIT_GIT_URL=... builds one.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C CXX)

if(AMBIT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Ambit GIT_REPOSITORY ${AMBIT_GIT_URL} GIT_TAG ${AMBIT_GIT_TAG})
  FetchContent_MakeAvailable(Ambit)
else()
  find_package(Ambit 0.2 REQUIRED)
endif()

add_executable(game game.cc)
target_link_libraries(game PRIVATE Ambit::embedded)

if(TARGET Ambit::remote)
  add_executable(game_in_c game.c)
  target_link_libraries(game_in_c PRIVATE Ambit::remote)
endif()

if(WITH_STATIC_AMBIT)
  find_package(Ambit 0.2 REQUIRED COMPONENTS embedded_static)
  add_executable(static_game game.cc)
  target_link_libraries(static_game PRIVATE Ambit::embedded_static)
endif()
