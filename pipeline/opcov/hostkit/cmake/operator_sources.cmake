# Finds an operator's sources by running its own CMakeLists.txt against the commands below.

# Like file(GLOB), but brackets and stars in the folder's name are taken literally.
function(glob_in folder pattern result)
  string(REGEX REPLACE "([][*?])" "[\\1]" folder "${folder}")
  file(GLOB found "${folder}/${pattern}")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(collect property folder pattern)
  glob_in("${folder}" "${pattern}" found)
  set_property(GLOBAL APPEND PROPERTY ${property} ${found})
endfunction()

# As upstream, a SoC missing from the list, or a missing folder, silently leaves its tiling out.
function(collect_layers api_dir host_dir)
  cmake_parse_arguments(MODULE "" "DISABLE_IN_OPP"
    "OPTYPE;ACLNNTYPE;DEPENDENCIES;COMPUTE_UNIT;TILING_DIR" ${ARGN})
  collect(operator_api "${api_dir}" "*.cpp")
  collect(operator_headers "${api_dir}" "aclnn_*.h")
  collect(operator_tiling "${host_dir}" "*_tiling*.cpp")

  list(LENGTH MODULE_COMPUTE_UNIT units)
  list(LENGTH MODULE_TILING_DIR folders)
  if(NOT units EQUAL folders)
    message(FATAL_ERROR "COMPUTE_UNIT has ${units} entries, but TILING_DIR has ${folders}.")
  endif()
  list(FIND MODULE_COMPUTE_UNIT "${ASCEND_COMPUTE_UNIT}" index)
  if(index GREATER_EQUAL 0)
    list(GET MODULE_TILING_DIR ${index} folder)
    collect(operator_tiling "${host_dir}/${folder}" "*_tiling*.cpp")
  endif()
endfunction()

function(add_all_modules_sources)
  collect_layers("${CMAKE_CURRENT_SOURCE_DIR}/op_api" "${CMAKE_CURRENT_SOURCE_DIR}/op_host" ${ARGN})
endfunction()

# The older layout calls this from op_host/.
function(add_modules_sources)
  set(api_dir "${CMAKE_CURRENT_SOURCE_DIR}/op_api")
  if(NOT IS_DIRECTORY "${api_dir}")
    get_filename_component(api_dir "${CMAKE_CURRENT_SOURCE_DIR}/../op_api" ABSOLUTE)
  endif()
  collect_layers("${api_dir}" "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
endfunction()

# Kernels, graph plug-ins and unit tests are not built for the host.
function(add_subdirectory folder)
  if(folder MATCHES "op_host/?$")
    _add_subdirectory("${folder}")
  endif()
endfunction()

# Sets operator_dir, operator_api, operator_headers and operator_tiling.
function(read_operator name)
  set(tree "${SOURCE_ROOT}")
  if(ENABLE_EXPERIMENTAL)
    set(tree "${SOURCE_ROOT}/experimental")
  endif()
  glob_in("${tree}" "*/${name}/CMakeLists.txt" candidates)
  if(NOT candidates)
    message(FATAL_ERROR "Specified ops ${name} not found in ${tree}")
  endif()
  list(GET candidates 0 list_file)
  get_filename_component(folder "${list_file}" DIRECTORY)
  set(operator_dir "${folder}" PARENT_SCOPE)

  _add_subdirectory("${folder}" "${CMAKE_BINARY_DIR}/CMakeFiles/read/${name}")
  foreach(property operator_api operator_headers operator_tiling)
    get_property(files GLOBAL PROPERTY ${property})
    set_property(GLOBAL PROPERTY ${property} "")
    list(REMOVE_DUPLICATES files)
    set(${property} "${files}" PARENT_SCOPE)
  endforeach()
endfunction()

# Upstream compiles the primitives of every operator. This finds just those whose headers the
# sources include, directly or through one another.
function(find_primitives sources result)
  set(pending ${sources})
  set(found "")
  while(pending)
    list(POP_FRONT pending source)
    get_filename_component(folder "${source}" DIRECTORY)
    file(STRINGS "${source}" includes REGEX "^#include \"[^\"]*op_api/[^\"]*\\.h\"")
    foreach(line IN LISTS includes)
      string(REGEX REPLACE "^#include \"([^\"]*)\\.h\".*" "\\1.cpp" relative "${line}")
      foreach(base "${SOURCE_ROOT}" "${folder}")
        get_filename_component(candidate "${base}/${relative}" ABSOLUTE)
        if(EXISTS "${candidate}" AND NOT candidate IN_LIST sources AND NOT candidate IN_LIST found)
          list(APPEND found "${candidate}")
          list(APPEND pending "${candidate}")
        endif()
      endforeach()
    endforeach()
  endwhile()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()
