cmake_minimum_required(VERSION 3.22)
project(robsid_example LANGUAGES CXX)

find_package(robsid 0.1 REQUIRED)
add_executable(identify identify.cpp)
target_link_libraries(identify PRIVATE robsid::robsid)
