if(AMBIT_WITH_GRPC)
  add_executable(game_loop game_loop/game_loop.cc)
  target_link_libraries(game_loop PRIVATE Ambit::embedded Ambit::remote)
  add_executable(zones zones/zones.cc)
  target_link_libraries(zones PRIVATE Ambit::remote Threads::Threads)
  add_executable(game_in_c consumer/game.c)
  target_link_libraries(game_in_c PRIVATE Ambit::embedded Ambit::remote)
  # A sanitized library needs the C++ part of its sanitizer.
  set_target_properties(game_in_c PROPERTIES LINKER_LANGUAGE CXX)
  set_target_properties(game_in_c game_loop zones PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_subdirectory(fountain)
add_subdirectory(recipes)
