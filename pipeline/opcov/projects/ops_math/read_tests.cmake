# Runs one OPERATOR's CMakeLists.txt as `build.sh -u` does, and prints the calls that name its tests.
include(${CMAKE_CURRENT_LIST_DIR}/read_lists.cmake)

set(ENABLE_TEST ON)
set(UT_TEST_ALL ON)
set(OP_API_MODULE_NAME api)
set(OP_TILING_MODULE_NAME tiling)
set(OP_INFERSHAPE_MODULE_NAME shape)

list(APPEND KEPT add_modules_ut_sources)
function(add_modules_ut_sources)
  opcov_report(add_modules_ut_sources ${CMAKE_CURRENT_SOURCE_DIR} ${ARGV})
endfunction()

function(add_subdirectory folder)
  if(folder MATCHES "(^|/)(tests|ut|op_host|op_api|arch[0-9]+)/?$")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
    opcov_read("${folder}")
  endif()
endfunction()

opcov_read("${ROOT}/${OPERATOR}")
if(ENTERS_SUBFOLDERS)  # The top level adds each of an operator's folders.
  opcov_read("${ROOT}/${OPERATOR}/tests")
endif()
