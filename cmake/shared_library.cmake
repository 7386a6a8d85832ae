# robsid::robsid, the library for other projects. It is shared and exports only its own namespace:
# otherwise the linker could swap its Eigen functions for a caller's, which may be compiled for
# another instruction set and align their memory differently.
add_library(robsid_shared SHARED $<TARGET_OBJECTS:robsid> ${kernel_objects})
add_library(robsid::robsid ALIAS robsid_shared)
set_target_properties(robsid_shared PROPERTIES
  OUTPUT_NAME robsid
  EXPORT_NAME robsid
  LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(robsid_shared PUBLIC cxx_std_20)
target_include_directories(robsid_shared PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(robsid_shared PUBLIC Eigen3::Eigen PRIVATE ${robsid_fmt} Threads::Threads)
if(NOT APPLE)
  target_link_options(robsid_shared PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()

include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/robsid)
write_basic_package_version_file(robsid-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS robsid_shared EXPORT robsid-targets)
install(EXPORT robsid-targets NAMESPACE robsid:: DESTINATION ${config_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/robsid TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/robsid-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/robsid-config-version.cmake DESTINATION ${config_folder})
