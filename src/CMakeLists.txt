file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/kernels/simd/")

add_library(robsid STATIC ${sources})
add_library(robsid::robsid ALIAS robsid)
target_compile_features(robsid PUBLIC cxx_std_20)
target_include_directories(robsid PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(robsid PUBLIC Eigen3::Eigen PRIVATE fmt::fmt-header-only Threads::Threads)

# The kernels are compiled once per instruction set, each copy in its own namespace. They are
# always optimised, so that no inline function is left for the linker to share between the copies.
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/simd/*.cpp)
function(robsid_add_kernels name)
  add_library(robsid_${name} OBJECT ${kernel_sources})
  target_include_directories(robsid_${name} PRIVATE .)
  target_compile_definitions(robsid_${name} PRIVATE ROBSID_ISA=${name})
  target_compile_options(robsid_${name} PRIVATE
    -O3 -ffp-contract=fast -fno-trapping-math -fopenmp-simd ${ARGN})
  target_sources(robsid PRIVATE $<TARGET_OBJECTS:robsid_${name}>)
endfunction()

robsid_add_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  robsid_add_kernels(avx2 -mavx2 -mfma)
  set_source_files_properties(kernels/kernels.cpp PROPERTIES COMPILE_DEFINITIONS ROBSID_HAS_AVX2)
endif()
