find_package(GTest REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(robsid_tests ${test_sources})
set_target_properties(robsid_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
target_include_directories(robsid_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(robsid_tests PRIVATE robsid ${robsid_fmt} nlohmann_json::nlohmann_json
  GTest::gmock GTest::gtest_main)
# The tests spend their time in the library, and compile several times faster this way.
target_compile_options(robsid_tests PRIVATE -O0)
add_test(NAME unit COMMAND robsid_tests)

add_subdirectory(fuzz)

# The example is built elsewhere, and listed here only for the linter.
file(GLOB others ${PROJECT_SOURCE_DIR}/examples/cpp/*.cpp)
add_library(robsid_linted OBJECT EXCLUDE_FROM_ALL ${others})
target_link_libraries(robsid_linted PRIVATE robsid)
