#!/usr/bin/env bash
# The host target's driver: the flags, messages and exit statuses of ops-math's build.sh, on a CPU.
# It writes build/ and build_out/ in the current folder. See docs/host.md.
set -euo pipefail
exec 2>&1

hostkit=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cxx=${CXX:-g++}
rule=----------------------------------------------------------------

action='' toolkit_dir='' ops='' example='' example_mode='' package_mode='' tiling_dir=''
examples=() example_dirs=() standard='' compile_only='' keep_compiled=''
soc=ascend910b vendor=custom coverage=OFF experimental=OFF jobs=8

fail() {
  printf '%s\n' "$*"
  exit 1
}

usage() {
  cat <<'END'
usage: build.sh --toolkit=DIR [-jN]
       build.sh --pkg --ops=OP[,OP] [--soc=SOC] [--vendor_name=V] [--cov] [--experimental] [-jN]
                [--tiling_dir=NAME]
       build.sh --run_example OP eager [cust [--vendor_name=V]] [--soc=SOC] [--experimental]
                [--example=FILE]... [--example_dir=DIR] [--std=STANDARD] [--compile_only]
                [--keep_compiled]
END
  exit 1
}

require_environment() {
  [[ -d ${OPCOV_SOURCE_DIR:-} ]] || fail "[ERROR] Set OPCOV_SOURCE_DIR to the operator checkout."
  [[ -f ${ASCEND_HOME_PATH:-}/lib64/libnnopbase.so ]] ||
    fail "[ERROR] Set ASCEND_HOME_PATH to a folder made by build.sh --toolkit=DIR."
  [[ $ASCEND_HOME_PATH != *:* ]] ||
    fail "[ERROR] Libraries cannot be loaded from $ASCEND_HOME_PATH. Use a folder without ':'."
  local known
  known=$(<"$ASCEND_HOME_PATH/socs.txt")
  [[ $'\n'$known$'\n' == *$'\n'"$soc"$'\n'* ]] || fail "[ERROR] soc only support: ${known//$'\n'/ }"
}

# Names the headers and symbols that a failed compilation, logged in $1, did not find.
name_what_is_missing() {
  sed -n -e 's/.*fatal error: \(.*\): No such file or directory/header \1/p' \
    -e "s/.*undefined reference to \`\(.*\)'/symbol \1/p" \
    -e "s/.*error: '\([^']*\)' \(was not declared\|has not been declared\|does not name\).*/name \1/p" \
    -e "s/.*error: '\([^']*\)' is not a member of '\([^']*\)'.*/name \2::\1/p" \
    -e "s/.*error: '\([^']*\)'.* has no member named '\([^']*\)'.*/member \2 of \1/p" "$1" |
    sort -u | sed 's/.*/[ERROR] Neither the sources nor the host runtime supply the &/'
}

compile_with_python() {
  CXX=$cxx PYTHONPATH=$hostkit/../../../.. "${OPCOV_PYTHON:-python3}" -m opcov.targets.host.driver "-j$jobs" "$@"
}

build_toolkit() {
  compile_with_python "--toolkit=$toolkit_dir" ||
    fail "[ERROR] $cxx could not compile the host runtime. It needs g++ 11 or newer."
  echo "host toolkit built in $toolkit_dir"
}

build_package() {
  require_environment
  [[ -n $ops ]] || fail "[ERROR] The host driver builds named operators only. Add --ops=NAME."
  rm -rf build_out
  mkdir -p build build_out
  printf '%s\n' "$rule" "build package start"
  if ! compile_with_python "--ops=$ops" "--soc=$soc" "--vendor=$vendor" "--cov=$coverage" \
    "--experimental=$experimental" "--tiling_dir=$tiling_dir" 2>&1 | tee build/compile.log; then
    name_what_is_missing build/compile.log
    exit 1
  fi
  printf '%s\n' "$rule" "build package end" "$rule"
}

while (($#)); do
  case $1 in
    --toolkit=*) action=toolkit toolkit_dir=${1#*=} ;;
    --pkg) action=package ;;
    --run_example)
      (($# >= 3)) || usage
      action=example example=$2 example_mode=$3
      shift 2
      if [[ ${2:-} == cust ]]; then
        package_mode=cust
        shift
        # As upstream, an example's vendor name counts only directly after `cust`.
        if [[ ${2:-} == --vendor_name=* ]]; then
          vendor=${2#*=}
          shift
        fi
      fi
      ;;
    --vendor_name=*) [[ $action == example ]] || vendor=${1#*=} ;;
    --ops=*) ops=${1#*=} ;;
    --soc=*) soc=${1#*=} ;;
    --tiling_dir=*) tiling_dir=${1#*=} ;;
    --example=*) examples+=("$(realpath -sm -- "${1#*=}")") ;;
    --example_dir=*) example_dirs+=("$(realpath -sm -- "${1#*=}")") ;;
    --std=*) standard=${1#*=} ;;
    --compile_only) compile_only=1 ;;
    --keep_compiled) keep_compiled=1 ;;
    --cov) coverage=ON ;;
    --experimental) experimental=ON ;;
    -j[1-9]*) jobs=${1#-j} ;;
    *) fail "[ERROR] The host driver has no option $1" ;;
  esac
  shift
done

[[ -n $action ]] || usage
[[ $vendor =~ ^[A-Za-z0-9_][A-Za-z0-9_.-]*$ ]] ||
  fail "[ERROR] A vendor name may hold only letters, digits, '_', '.' and '-'."
# Upstream prints this on every call. It is no test case.
echo "[PASS] check ascend950 group compile config success"
case $action in
  toolkit) build_toolkit ;;
  package) build_package ;;
  example) source "$hostkit/driver/example.sh" ;;
esac
