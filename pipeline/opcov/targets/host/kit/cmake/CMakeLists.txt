# Builds the API and tiling layers of the named operators for the host runtime.
# The compiler is called by custom commands: they alone can put objects at the contest's paths
# while the sources stay in the checkout.
cmake_minimum_required(VERSION 3.25)
project(opcov_host LANGUAGES NONE)

include(operator_sources.cmake)
include(compile.cmake)

set(api_objects "")
set(tiling_objects "")
set(api_sources "")
set(api_headers "")

foreach(name IN LISTS OPERATORS)
  read_operator("${name}")
  list(APPEND api_sources ${operator_api})
  list(APPEND api_headers ${operator_headers})
  foreach(source IN LISTS operator_api)
    api_object_path("${source}" object)
    compile("${source}" "${object}" ${API_FLAGS} ${SCORED_FLAGS})
    list(APPEND api_objects "${object}")
  endforeach()
  foreach(source IN LISTS operator_tiling)
    tiling_object_path("${operator_dir}" "${source}" object)
    compile("${source}" "${object}" ${TILING_FLAGS} ${SCORED_FLAGS})
    list(APPEND tiling_objects "${object}")
  endforeach()
endforeach()

if(NOT api_objects)
  message(FATAL_ERROR "${OPERATORS} has no op_api sources, and host cannot generate them.")
endif()

# Other operators' primitives are not scored. An archive leaves out those that nothing calls.
find_primitives("${api_sources}" primitives)
set(primitive_objects "")
foreach(source IN LISTS primitives)
  file(RELATIVE_PATH relative "${SOURCE_ROOT}" "${source}")
  compile("${source}" "primitives/${relative}.o" ${API_FLAGS} -O1)
  list(APPEND primitive_objects "primitives/${relative}.o")
endforeach()
if(primitive_objects)
  archive(libprimitives.a ${primitive_objects})
  list(APPEND api_objects libprimitives.a)
endif()

link(libcust_opapi.so ${api_objects})
if(tiling_objects)
  link(libcust_opmaster_rt2.0.so ${tiling_objects})
endif()

list(JOIN api_headers "\n" api_headers)
file(WRITE "${CMAKE_BINARY_DIR}/api_headers.txt" "${api_headers}")
