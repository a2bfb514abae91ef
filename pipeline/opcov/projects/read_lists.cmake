# Runs operators' CMakeLists.txt in script mode, and prints the calls that name their sources.
# REQUESTS lists FOLDER:SOC. Commands that could write, download or start a program do nothing.
cmake_minimum_required(VERSION 3.25)

# The checkout is the current folder. This name for it holds nothing that CMake would misread.
set(ROOT /proc/self/cwd)
string(TOUPPER "${FAMILY}" family)
foreach(variable CMAKE_SOURCE_DIR PROJECT_SOURCE_DIR OPS_${family}_DIR)
  set(${variable} ${ROOT})
endforeach()
set(OPHOST_NAME ophost_${FAMILY})
set(BUILD_OPEN_PROJECT ON)
set(BUILD_WITH_INSTALLED_DEPENDENCY_CANN_PKG ON)
set(ENABLE_CUSTOM ON)

set(REPORTED add_all_modules_sources add_modules_sources add_mc2_modules_sources
             add_dependent_ops target_sources target_include_directories)
set(KEPT if elseif else endif foreach endforeach while endwhile break continue return block endblock
         function endfunction macro endmacro set unset list string math option cmake_path
         get_filename_component cmake_parse_arguments separate_arguments
         file message include add_subdirectory ${REPORTED})

function(message)
  if(ARGV0 STREQUAL FATAL_ERROR)
    _message(${ARGV})
  endif()
endfunction()

function(opcov_report)
  list(JOIN ARGV "\t" line)
  _message(STATUS "${line}")
endfunction()

foreach(command IN LISTS REPORTED)
  cmake_language(EVAL CODE "function(${command})
    opcov_report(${command} \${CMAKE_CURRENT_SOURCE_DIR} \${ARGV})
  endfunction()")
endforeach()

macro(file)
  if("${ARGV0}" MATCHES "^(GLOB|GLOB_RECURSE|READ|STRINGS|RELATIVE_PATH)$")
    _file(${ARGV})
  endif()
endmacro()

function(include)
endfunction()

function(opcov_silence list_file)
  _file(READ "${list_file}" text)
  string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*[ \t]*\\(" calls "${text}")
  foreach(call IN LISTS calls)
    string(REGEX REPLACE "[ \t(]" "" command "${call}")
    string(TOLOWER "${command}" command)
    if(NOT command IN_LIST KEPT)
      function(${command})
      endfunction()
    endif()
  endforeach()
endfunction()

function(opcov_read CMAKE_CURRENT_SOURCE_DIR)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt")
    opcov_silence("${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt")
    # A script has no targets, but in upstream's build those of the host layers exist.
    _file(READ "${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt" opcov_text)
    set(opcov_asks "(\\([ \t]*(NOT[ \t]+)?)TARGET[ \t]+[^ \t\n()]+_(tiling|opapi|infer)_obj")
    if(opcov_text MATCHES "${opcov_asks}")
      string(REGEX REPLACE "${opcov_asks}" "\\11" opcov_text "${opcov_text}")
      # Evaluated code has no folder of its own, and may not start with a byte-order mark.
      string(REPLACE CMAKE_CURRENT_LIST_DIR CMAKE_CURRENT_SOURCE_DIR opcov_text "${opcov_text}")
      string(ASCII 239 187 191 opcov_mark)
      string(REPLACE "${opcov_mark}" "" opcov_text "${opcov_text}")
      cmake_language(EVAL CODE "${opcov_text}")
    else()
      _include("${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt")
    endif()
  endif()
endfunction()

# Kernels, graph plug-ins and tests hold no host code.
function(add_subdirectory folder)
  if(folder MATCHES "(^|/)(op_host|op_api|op_tiling|arch[0-9]+)/?$")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
    opcov_read("${folder}")
  endif()
endfunction()

foreach(request IN LISTS REQUESTS)
  string(REGEX MATCH "^(.*):(.*)$" _ "${request}")
  set(operator "${ROOT}/${CMAKE_MATCH_1}")
  set(ASCEND_COMPUTE_UNIT "${CMAKE_MATCH_2}")
  opcov_report(operator)
  # ops-nn enters op_host/ itself, and then passes over the operator's own file.
  if(EXISTS "${operator}/op_host/CMakeLists.txt" AND
     (FAMILY STREQUAL nn OR NOT EXISTS "${operator}/CMakeLists.txt"))
    opcov_read("${operator}/op_host")
    opcov_read("${operator}/op_api")
  else()
    opcov_read("${operator}")
  endif()
endforeach()
