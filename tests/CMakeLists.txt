find_package(GTest REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(robsid_tests ${test_sources})
target_include_directories(robsid_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(robsid_tests PRIVATE robsid fmt::fmt-header-only GTest::gmock GTest::gtest_main)
# The tests spend their time in the library, and compile several times faster this way.
target_compile_options(robsid_tests PRIVATE -O0)
add_test(NAME unit COMMAND robsid_tests)
