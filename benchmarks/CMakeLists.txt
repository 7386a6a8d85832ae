# The C++ column of `./dev bench width`.
add_executable(robsid_timer EXCLUDE_FROM_ALL width/timer.cpp)
set_target_properties(robsid_timer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin UNITY_BUILD OFF)
target_link_libraries(robsid_timer PRIVATE robsid)
