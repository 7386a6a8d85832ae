cmake_minimum_required(VERSION 3.22)
project(robsid VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Robust system identification")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -fno-math-errno -fopenmp-simd -fno-semantic-interposition)

option(ROBSID_TESTS "Build the tests" OFF)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src)
if(ROBSID_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
