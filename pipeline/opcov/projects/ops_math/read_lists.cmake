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

# Some checkouts map each SoC to the subfolder that holds its sources.
if(EXISTS ${ROOT}/CMakeLists.txt)
  file(STRINGS ${ROOT}/CMakeLists.txt opcov_tables
       REGEX "^set\\((SOC_VERSION|ARCH_DIRECTORY)_LIST [a-z0-9_ ]*\\)$")
  foreach(table IN LISTS opcov_tables)
    cmake_language(EVAL CODE "${table}")
  endforeach()
endif()

set(REPORTED add_all_modules_sources add_modules_sources add_mc2_modules_sources
             add_modules_sources_aicpu add_modules_sources_with_soc add_kernel_sources
             add_ops_compile_options add_dependent_ops target_sources target_include_directories)
# Upstream's functions that add nothing to an operator's API, tiling or shape inference.
set(NO_SOURCES "^add_(op_to_compiled_list|[a-z_]+_modules|ops_tiling_keys|opc_config)$|aicpu|plugin|test|_(ut|llt)_")
set(KEPT if elseif else endif foreach endforeach while endwhile break continue return block endblock
         function endfunction macro endmacro set unset list string math option cmake_path
         get_filename_component cmake_parse_arguments separate_arguments
         file message include add_subdirectory get_property set_property cmake_language
         ${REPORTED})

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

# This script goes on using these three, by the names that CMake gives a replaced command.
foreach(command get_property set_property cmake_language)
  function(${command})
  endfunction()
endforeach()

macro(file)
  if("${ARGV0}" MATCHES "^(GLOB|GLOB_RECURSE|READ|STRINGS|RELATIVE_PATH)$")
    _file(${ARGV})
  endif()
endmacro()

macro(include opcov_name)
  opcov_included("${opcov_name}" "${ARGN}" opcov_file)
  if(opcov_file)
    opcov_run("${opcov_file}")
  endif()
endmacro()

# The result is the file to follow, if any. CMake's own modules name no sources.
function(opcov_included name options result)
  set(${result} "" PARENT_SCOPE)
  cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE
             OUTPUT_VARIABLE path)
  if(EXISTS "${path}" AND NOT IS_DIRECTORY "${path}")
    # Much of the checkout's cmake/ looks for the toolkit, or defines the commands that we replace.
    _file(STRINGS "${path}" machinery REGEX "^[ \t]*(function|macro|find_[a-z]+)[ \t]*\\(|FATAL_ERROR")
    if(NOT (machinery AND path MATCHES "^${ROOT}/cmake/"))
      set(${result} "${path}" PARENT_SCOPE)
    endif()
  elseif(name MATCHES "[./]" AND NOT OPTIONAL IN_LIST options AND NOT path MATCHES "^(${ROOT})?/cmake/")
    _message(FATAL_ERROR "include() cannot find ${name}")
  endif()
endfunction()

function(opcov_silence list_file)
  _file(READ "${list_file}" text)
  string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*[ \t]*\\(" calls "${text}")
  foreach(call IN LISTS calls)
    string(REGEX REPLACE "[ \t(]" "" command "${call}")
    string(TOLOWER "${command}" command)
    _get_property(done GLOBAL PROPERTY SILENCED)
    if(NOT command IN_LIST KEPT AND NOT command IN_LIST done)
      opcov_replace(${command})
    endif()
  endforeach()
  # What this file defines must outlast the files that call it.
  string(TOLOWER "${text}" text)
  string(REGEX MATCHALL "(function|macro)[ \t]*\\([ \t]*[a-z0-9_]+" definitions "${text}")
  list(TRANSFORM definitions REPLACE ".*[ \t(]" "")
  foreach(command IN LISTS definitions)
    _get_property(foreign GLOBAL PROPERTY FOREIGN_${command})
    if(foreign OR NOT COMMAND ${command})
      opcov_replace(${command})
    endif()
  endforeach()
endfunction()

# A command that is not CMake's own may add sources, so its calls are reported.
function(opcov_replace command)
  set(body "")
  _set_property(GLOBAL APPEND PROPERTY SILENCED ${command})
  _get_property(foreign GLOBAL PROPERTY FOREIGN_${command})
  if(foreign OR NOT COMMAND ${command} OR command STREQUAL aux_source_directory)
    _set_property(GLOBAL PROPERTY FOREIGN_${command} ON)
    if(NOT command MATCHES "${NO_SOURCES}")
      set(body "opcov_report(unknown \${CMAKE_CURRENT_SOURCE_DIR} ${command})")
    endif()
  endif()
  _cmake_language(EVAL CODE "function(${command})\n${body}\nendfunction()")
endfunction()

# A macro, so that the file's variables land in the caller's scope.
macro(opcov_run opcov_path)
  opcov_report(include "${CMAKE_CURRENT_SOURCE_DIR}" "${opcov_path}")
  opcov_silence("${opcov_path}")
  opcov_with_targets("${opcov_path}" opcov_text)
  if(opcov_text)
    _cmake_language(EVAL CODE "${opcov_text}")
  else()
    _include("${opcov_path}")
  endif()
endmacro()

# A script has no targets, but in upstream's build those of the host layers exist.
# The result is the file's text with that answer put in, or empty if it never asks.
function(opcov_with_targets list_file result)
  _file(READ "${list_file}" text)
  set(asks "(\\([ \t]*(NOT[ \t]+)?)TARGET[ \t]+[^ \t\n()]+_(tiling|opapi|infer)_obj")
  set(${result} "" PARENT_SCOPE)
  if(text MATCHES "${asks}")
    string(REGEX REPLACE "${asks}" "\\11" text "${text}")
    # Evaluated code has no folder of its own, and may not start with a byte-order mark.
    cmake_path(GET list_file PARENT_PATH folder)
    string(REPLACE "\${CMAKE_CURRENT_LIST_DIR}" "${folder}" text "${text}")
    string(ASCII 239 187 191 mark)
    string(REPLACE "${mark}" "" text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
  endif()
endfunction()

function(opcov_read CMAKE_CURRENT_SOURCE_DIR)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt")
    opcov_run("${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt")
  endif()
endfunction()

# Graph plug-ins and tests hold nothing that an operator runs.
function(add_subdirectory folder)
  if(folder MATCHES "(^|/)(op_host|op_api|op_kernel|op_tiling|arch[0-9]+)/?$")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
    opcov_read("${folder}")
  endif()
endfunction()

function(opcov_choose_folders)
  set(folders "")
  list(FIND SOC_VERSION_LIST "${ASCEND_COMPUTE_UNIT}" index)
  if(index GREATER -1 AND ARCH_DIRECTORY_LIST)
    list(GET ARCH_DIRECTORY_LIST ${index} folders)
    string(REPLACE arch32 "arch32;arch22" folders ${folders})  # Two names for one generation.
    opcov_report(arch_folders . ${folders})
  endif()
  set(ARCH_DIRECTORY ${folders} PARENT_SCOPE)
endfunction()

# The top level builds the folders that a cached variable lists, if they have host code.
function(opcov_report_depends operator)
  cmake_path(GET operator FILENAME name)
  foreach(folder IN LISTS ${name}_depends)
    if(EXISTS "${ROOT}/${folder}/op_host/CMakeLists.txt")
      opcov_report(add_dependent_ops . ${folder})
    endif()
  endforeach()
endfunction()

foreach(request IN LISTS REQUESTS)
  string(REGEX MATCH "^(.*):(.*)$" _ "${request}")
  set(operator "${ROOT}/${CMAKE_MATCH_1}")
  set(ASCEND_COMPUTE_UNIT "${CMAKE_MATCH_2}")
  opcov_report(operator)
  _set_property(GLOBAL PROPERTY SILENCED "")
  opcov_choose_folders()
  # ops-nn enters op_host/ itself, and then passes over the operator's own file.
  if(EXISTS "${operator}/op_host/CMakeLists.txt" AND
     (ENTERS_SUBFOLDERS OR NOT EXISTS "${operator}/CMakeLists.txt"))
    opcov_read("${operator}/op_host")
    opcov_read("${operator}/op_api")
  else()
    opcov_read("${operator}")
  endif()
  # Upstream's own functions enter it, even where the operator's file does not.
  opcov_read("${operator}/op_kernel")
  opcov_report_depends("${operator}")
endforeach()
