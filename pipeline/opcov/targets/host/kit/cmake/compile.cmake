# Compiler flags, object paths and build rules. gcov's totals depend on every one of these flags.

set(API_FLAGS
  -std=c++17 -fPIC -ftrapv -fstack-protector-all -D_GLIBCXX_USE_CXX11_ABI=0
  "-I${SOURCE_ROOT}" "-I${SOURCE_ROOT}/common/inc" "-I${SOURCE_ROOT}/common/inc/external"
  "-I${TOOLKIT}/include" "-I${TOOLKIT}/include/aclnnop" "-I${TOOLKIT}/pkg_inc")
set(TILING_FLAGS ${API_FLAGS} -fvisibility=hidden -fvisibility-inlines-hidden -fno-strict-aliasing)

# Line tables let a crash be traced to its source line; they change no count.
set(SCORED_FLAGS -O2 -g1)
set(LINK_FLAGS -shared -Wl,--no-undefined)
if(ENABLE_COVERAGE)
  list(APPEND SCORED_FLAGS -fprofile-arcs -ftest-coverage -fprofile-update=atomic)
  list(APPEND LINK_FLAGS --coverage)
endif()
separate_arguments(extra_flags UNIX_COMMAND "${EXTRA_FLAGS}")
list(APPEND SCORED_FLAGS ${extra_flags})

# The program that loads the libraries defines the callbacks of -fsanitize-coverage.
foreach(callback pc cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 cmpf cmpd switch)
  list(APPEND LINK_FLAGS "-Wl,--ignore-unresolved-symbol=__sanitizer_cov_trace_${callback}")
endforeach()

# Upstream's API objects belong to a target that math/abs happens to create.
function(api_object_path source result)
  set(owner math/abs)
  if(ENABLE_EXPERIMENTAL)
    set(owner experimental)
  endif()
  file(RELATIVE_PATH relative "${SOURCE_ROOT}/${owner}" "${source}")
  string(REPLACE "../" "__/" relative "${relative}")
  set(${result} "${owner}/CMakeFiles/ophost_math_opapi_obj.dir/${relative}.o" PARENT_SCOPE)
endfunction()

function(tiling_object_path operator_dir source result)
  file(RELATIVE_PATH owner "${SOURCE_ROOT}" "${operator_dir}")
  file(RELATIVE_PATH relative "${operator_dir}" "${source}")
  set(${result} "${owner}/CMakeFiles/ophost_math_tiling_obj.dir/${relative}.o" PARENT_SCOPE)
endfunction()

# Further arguments are compiler flags.
function(compile source object)
  set(notes "")
  if(-ftest-coverage IN_LIST ARGN)
    string(REGEX REPLACE "\\.o$" ".gcno" notes "${object}")
  endif()
  add_custom_command(
    OUTPUT "${object}" ${notes}
    COMMAND "${COMPILER}" ${ARGN} -MD -MT "${object}" -MF "${object}.d" -c "${source}" -o "${object}"
    DEPENDS "${source}" "${COMPILER}"
    DEPFILE "${object}.d"
    COMMENT "Building CXX object ${object}"
    VERBATIM)
endfunction()

function(archive name)
  add_custom_command(
    OUTPUT "${name}"
    COMMAND rm -f "${name}"
    COMMAND ar rcs "${name}" ${ARGN}
    DEPENDS ${ARGN}
    COMMENT "Linking CXX static library ${name}"
    VERBATIM)
endfunction()

function(link name)
  add_custom_command(
    OUTPUT "${name}"
    COMMAND "${COMPILER}" ${LINK_FLAGS} "-Wl,-soname,${name}" -o "${name}" ${ARGN}
            "-L${TOOLKIT}/lib64" -Xlinker -rpath -Xlinker "${TOOLKIT}/lib64" -lnnopbase -lascendcl
    DEPENDS ${ARGN} "${TOOLKIT}/lib64/libnnopbase.so"
    COMMENT "Linking CXX shared library ${name}"
    VERBATIM)
  add_custom_target("build_${name}" ALL DEPENDS "${name}")
endfunction()
