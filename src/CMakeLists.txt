file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/kernels/simd/")

# What the command, the Python module and the tests link. Other projects get robsid_shared.
add_library(robsid STATIC ${sources})
robsid_group_by_folder(robsid ${sources})
target_compile_features(robsid PUBLIC cxx_std_20)
target_include_directories(robsid PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_compile_definitions(robsid PRIVATE ROBSID_VERSION="${PROJECT_VERSION}")
# Fused multiply-adds would make a seed's log differ between processors.
target_compile_options(robsid PRIVATE -ffp-contract=off)
target_link_libraries(robsid PUBLIC Eigen3::Eigen
  PRIVATE ${robsid_fmt} nlohmann_json::nlohmann_json Threads::Threads)

# The kernels are compiled once per instruction set, each copy in its own namespace. They are
# always optimised, so that no inline function is left for the linker to share between the copies.
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/simd/*.cpp)
macro(robsid_add_kernels name)
  add_library(robsid_${name} OBJECT ${kernel_sources})
  set_target_properties(robsid_${name} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(robsid_${name} PRIVATE .)
  target_compile_definitions(robsid_${name} PRIVATE ROBSID_ISA=${name})
  target_compile_options(robsid_${name} PRIVATE
    -O3 -ffp-contract=fast -fno-trapping-math -fopenmp-simd ${ARGN})
  list(APPEND kernel_objects $<TARGET_OBJECTS:robsid_${name}>)
endmacro()

robsid_add_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  robsid_add_kernels(avx2 -mavx2 -mfma)
  set_source_files_properties(kernels/kernels.cpp PROPERTIES COMPILE_DEFINITIONS ROBSID_HAS_AVX2)
endif()
target_sources(robsid PRIVATE ${kernel_objects})

if(NOT SKBUILD)
  include(${PROJECT_SOURCE_DIR}/cmake/shared_library.cmake)
endif()
