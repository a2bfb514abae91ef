#!/usr/bin/env bash
# The host target's driver: the flags, messages and exit statuses of ops-math's build.sh, on a CPU.
# It writes build/ and build_out/ in the current folder. See docs/host.md.
set -euo pipefail
exec 2>&1

hostkit=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cxx=${CXX:-g++}
rule=----------------------------------------------------------------

action='' toolkit_dir='' ops='' example='' example_mode='' package_mode=''
soc=ascend910b vendor=custom coverage=OFF experimental=OFF jobs=8

fail() {
  printf '%s\n' "$*"
  exit 1
}

usage() {
  cat <<'END'
usage: build.sh --toolkit=DIR [-jN]
       build.sh --pkg --ops=OP[,OP] [--soc=SOC] [--vendor_name=V] [--cov] [--experimental] [-jN]
       build.sh --run_example OP eager [cust [--vendor_name=V]] [--soc=SOC] [--experimental]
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
  known=$(sed -n 's/.*{soc: "\([^"]*\)".*/\1/p' "$hostkit/platforms.yaml" | uniq)
  [[ $'\n'$known$'\n' == *$'\n'"$soc"$'\n'* ]] || fail "[ERROR] soc only support: ${known//$'\n'/ }"
}

# Names the headers and symbols that a failed compilation, logged in $1, did not find.
name_what_is_missing() {
  sed -n -e 's/.*fatal error: \(.*\): No such file or directory/header \1/p' \
    -e "s/.*undefined reference to \`\(.*\)'/symbol \1/p" \
    -e "s/.*error: '\(acl[A-Za-z0-9_]*\|ACL_[A-Z0-9_]*\)' was not declared.*/name \1/p" "$1" |
    sort -u | sed 's/.*/[ERROR] Neither the sources nor the host runtime supply the &/'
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
    --cov) coverage=ON ;;
    --experimental) experimental=ON ;;
    -j[0-9]*) jobs=${1#-j} ;;
    *) fail "[ERROR] The host driver has no option $1" ;;
  esac
  shift
done

[[ -n $action ]] || usage
[[ $vendor =~ ^[A-Za-z0-9_][A-Za-z0-9_.-]*$ ]] ||
  fail "[ERROR] A vendor name may hold only letters, digits, '_', '.' and '-'."
source "$hostkit/driver/$action.sh"
