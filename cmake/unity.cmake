# With CMAKE_UNITY_BUILD, compiles the sources of each folder as one unit. Most of a file's
# compile and lint time goes into its headers, so this is several times faster from scratch.
function(robsid_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
