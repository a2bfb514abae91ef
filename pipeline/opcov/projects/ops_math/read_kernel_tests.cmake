# Runs the CMakeLists.txt in FOLDER, and prints the calls that add a kernel's gtests.
include(${CMAKE_CURRENT_LIST_DIR}/read_lists.cmake)

set(ENABLE_TEST ON)
set(UT_TEST_ALL ON)
set(OP_KERNEL_UT ON)

foreach(command addoptestcase addopstestcase)
  list(APPEND KEPT ${command})
  function(${command})
    opcov_report(kernel_tests ${CMAKE_CURRENT_SOURCE_DIR} ${ARGV})
  endfunction()
endforeach()

opcov_read("${ROOT}/${FOLDER}")
