# build.sh --run_example: compiles and runs each of the operator's examples. Unlike upstream's, it
# goes on after one that returns a failure, which may rest only on a kernel that host lacks.

require_environment
[[ $example_mode == eager ]] || fail "[ERROR] The host driver runs eager examples only."
export OPCOV_HOST_SOC=${OPCOV_HOST_SOC:-$soc}
export ASCEND_GLOBAL_LOG_LEVEL=${ASCEND_GLOBAL_LOG_LEVEL:-1}
export ASCEND_SLOG_PRINT_TO_STDOUT=${ASCEND_SLOG_PRINT_TO_STDOUT:-1}

echo "$rule"
echo "Start to run examples, name:$example mode:$example_mode"

# The search is relative, so that the folders above the checkout cannot match or exclude anything.
checkout=$(cd "$OPCOV_SOURCE_DIR" && pwd)
list_examples() {
  local start=. skipped=(-name .git -o -name scripts -o -name experimental)
  [[ $experimental == OFF ]] || start=./experimental skipped=(-name scripts)
  cd "$checkout"
  [[ ! -d $start ]] ||
    find "$start" \( "${skipped[@]}" \) -prune -o -name 'test_aclnn_*.cpp' \
      -path "*/$example/examples/*" -print0 | LC_ALL=C sort -z
}
((${#examples[@]})) || mapfile -d '' examples < <(list_examples)
((${#examples[@]})) || fail "ERROR: $example does not have $example_mode examples"

family=$(grep -soP '^set\(PKG_NAME \K\w+' "$checkout/CMakeLists.txt" || echo math)
vendor_api=$ASCEND_HOME_PATH/opp/vendors/${vendor}_$family/op_api
flags=(-I "$ASCEND_HOME_PATH/include")
if [[ $package_mode == cust ]]; then
  # The package's headers come first, also under the aclnnop/ prefix.
  mkdir -p build/vendor_include
  ln -sfn "$vendor_api/include" build/vendor_include/aclnnop
  flags=(-I "$vendor_api/include" -I vendor_include "${flags[@]}" -I "$ASCEND_HOME_PATH/include/aclnnop")
  flags+=(-L "$vendor_api/lib" -Xlinker -rpath -Xlinker "$vendor_api/lib" -lcust_opapi)
else
  flags+=(-I "$ASCEND_HOME_PATH/include/aclnn" -lopapi_math)
fi
flags+=(-L "$ASCEND_HOME_PATH/lib64" -Xlinker -rpath -Xlinker "$ASCEND_HOME_PATH/lib64" -lascendcl -lnnopbase)
# Line tables let a crash be traced to the test's call, and a debugger needs variables too.
flags+=(-gdwarf-4 "-g$((${OPCOV_DEBUG:-0} + 1))")
[[ -z $standard ]] || flags+=("-std=$standard")

# A test that lies elsewhere finds "../op_api/x.h" as if it were among the operator's examples.
tree=$checkout
[[ $experimental == OFF ]] || tree+=/experimental
for folder in "${example_dirs[@]}" "$tree"/*/"$example"/examples; do
  [[ ! -d $folder ]] || flags+=(-iquote "$folder")
done
for folder in "$tree"/*/"$example"/op_*; do
  [[ ! -d $folder || -d ${folder%/*}/examples ]] || flags+=(-iquote "$folder")
done

# Through the pipe that takes the tests' own output, so that the two stay in order.
tell_opcov() {
  [[ -z ${OPCOV_TEST_OUTPUT:-} ]] || printf '\n[opcov] %s\n' "$1" >&"$OPCOV_TEST_OUTPUT"
}

# Makes the program $2 from the source $1, through $2.o. What is there already is trusted, so
# nothing may be left half written.
compile() {
  [[ -f $2.o ]] || {
    "$cxx" -x c++ -c "$1" "${flags[@]}" -MD -MF "$2.read" -o examples/new && mv examples/new "$2.o"
  } || return
  "$cxx" "$2.o" "${flags[@]}" ${OPCOV_SANITIZERS:+"$OPCOV_SANITIZERS"} -o examples/new && mv examples/new "$2"
}

[[ -n $keep_compiled ]] || rm -rf build/examples
mkdir -p build/examples
cd build
program=test_aclnn_$example last_failure=0
for number in "${!examples[@]}"; do
  source_file=${examples[number]} kept=examples/$number
  [[ $source_file == /* ]] || source_file=$checkout/${source_file#./}
  echo "Start compile and run examples file: $source_file"
  if [[ $package_mode == cust ]]; then
    echo "pkg_mode:cust vendor_name:$vendor"
    [[ -d $vendor_api ]] || fail "[ERROR] ${vendor_api%/*} does not exist. Install the package first."
  fi
  rm -f "$program"
  if [[ ! -f $kept ]] && ! LC_ALL=C compile "$source_file" "$kept" 2>&1 | tee example.log; then
    name_what_is_missing example.log
    exit 1
  fi
  ln "$kept" "$program" 2>/dev/null || cp "$kept" "$program"
  [[ -z $compile_only ]] || continue
  tell_opcov "example ${source_file##*/}"
  status=0
  "./$program" || status=$?
  ((status <= 128 || status > 128 + 64)) || exit "$status" # A crash or a timeout ends the run.
  tell_opcov "exited $status"
  if ((status)); then
    last_failure=$status
    echo "run $program, execute samples failed"
  else
    echo "run $program, execute samples success"
  fi
done
exit "$last_failure"
