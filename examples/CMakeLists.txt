if(AMBIT_WITH_GRPC)
  add_executable(game_loop game_loop/game_loop.cc)
  target_link_libraries(game_loop PRIVATE Ambit::embedded Ambit::remote)
  set_target_properties(game_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_subdirectory(fountain)
add_subdirectory(recipes)
