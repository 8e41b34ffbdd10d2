if(TARGET ambit_client_embedded)
  add_subdirectory(fountain)
  add_subdirectory(recipes)
endif()
