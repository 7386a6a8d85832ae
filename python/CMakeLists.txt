find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)

set(package ${CMAKE_CURRENT_BINARY_DIR}/robsid)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
robsid_group_by_folder(_core ${sources})
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(_core PRIVATE robsid_cli)
if(NOT APPLE)
  # Other extensions in the process may bring another Eigen or fmt.
  target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()

nanobind_add_stub(robsid_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
  DEPENDS _core)

if(SKBUILD)
  install(TARGETS _core DESTINATION robsid)
  install(FILES ${package}/_core.pyi DESTINATION robsid)
else()
  # Links make the build tree importable, and edits to the Python source take effect at once.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/robsid
    robsid/*.py robsid/dask robsid/py.typed)
  file(GLOB old_links ${package}/*.py)
  file(REMOVE ${package}/dask ${package}/py.typed ${old_links})
  file(MAKE_DIRECTORY ${package})
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/robsid/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
