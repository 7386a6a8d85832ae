# Under pip, the libraries come as build requirements, and fmt's lies in a prefix of its own.
if(SKBUILD)
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /cmeel.prefix OUTPUT_VARIABLE cmeel_prefixes)
  list(APPEND CMAKE_PREFIX_PATH ${cmeel_prefixes})
endif()

# Eigen 5 refuses a request for 3.4, so the version is checked afterwards.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "robsid needs Eigen 3.4 or newer, and found ${Eigen3_VERSION}")
endif()
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)

# The compiled fmt halves the time that a file takes to compile, but a wheel must stand alone.
set(robsid_fmt $<IF:$<BOOL:${SKBUILD}>,fmt::fmt-header-only,fmt::fmt>)
