# The C++ blocks of docs/recipes.md are the tests, so that the page cannot drift from what runs.
set(page ${PROJECT_SOURCE_DIR}/docs/recipes.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCHALL "```cpp\n[^`]*```" blocks "${text}")
string(REGEX REPLACE "```(cpp|;)?" "" code "${blocks}")
file(CONFIGURE OUTPUT recipes.inc CONTENT "@code@" @ONLY)

ambit_test(recipes_test SOURCES recipes_test.cc LIBRARIES ambit_client_embedded)
target_include_directories(recipes_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
