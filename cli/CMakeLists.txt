find_package(CLI11 2.1 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")

# The whole command. The native program and the Python module both link it.
add_library(robsid_cli STATIC ${sources})
robsid_group_by_folder(robsid_cli ${sources})
target_include_directories(robsid_cli PUBLIC .)
target_link_libraries(robsid_cli PUBLIC robsid PRIVATE CLI11::CLI11 ${robsid_fmt})

if(ROBSID_CLI)
  add_executable(robsid_program main.cpp)
  set_target_properties(robsid_program PROPERTIES
    OUTPUT_NAME robsid RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin UNITY_BUILD OFF)
  target_link_libraries(robsid_program PRIVATE robsid_cli)
  install(TARGETS robsid_program)
endif()
