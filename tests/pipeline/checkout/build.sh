#!/usr/bin/env bash
# Stands in for ops-math's build.sh: its flags, messages, paths and exit statuses, with real g++.
set -e -o pipefail
echo "$*" >>"$ASCEND_HOME_PATH/calls.log"
env >"$ASCEND_HOME_PATH/env.log"
command -v cmake >"$ASCEND_HOME_PATH/cmake.log" || true

compile() {
  mkdir -p "$(dirname "$2")"
  g++ -std=c++17 -O"${TINY_OPTIMISE:-0}" -fPIC --coverage -c "$PWD/$1" -o "$PWD/$2.o"
}

package() {
  local directory source
  directory=$(sed -n 's/^set(DIRS "\([a-z0-9]*\)".*/\1/p' "math/$op/CMakeLists.txt")
  rm -rf build_out build/stage
  mkdir -p build_out build/stage/op_api/lib
  for source in "math/$op"/op_api/*.cpp; do
    compile "$source" "build/math/abs/CMakeFiles/ophost_math_opapi_obj.dir/__/${source#math/}"
  done
  for source in "math/$op/op_host/$directory"/*_tiling*.cpp; do
    [[ -f $source ]] || continue
    compile "$source" "build/math/$op/CMakeFiles/ophost_math_tiling_obj.dir/${source#math/*/}"
    g++ -shared --coverage build/math/"$op"/CMakeFiles/*/op_host/*/*.o \
      -o build/stage/op_api/lib/libcust_opmaster_rt2.0.so
  done
  g++ -shared --coverage build/math/abs/CMakeFiles/*/__/"$op"/op_api/*.o -ldl \
    -Wl,--exclude-libs,ALL -o build/stage/op_api/lib/libcust_opapi.so
  cat >"build_out/cann-ops-math-${vendor}_linux-$(uname -m).run" <<END
set -e
# $(cat build/stage/op_api/lib/* | sha256sum)
[ -z "\$ASCEND_CUSTOM_OPP_PATH\$TINY_INSTALL_FAILS" ] || { echo "[ERROR] cannot install"; exit 1; }
mkdir -p "\$ASCEND_OPP_PATH/vendors/${vendor}_math"
cp -r build/stage/. "\$ASCEND_OPP_PATH/vendors/${vendor}_math"
chmod -R 750 "\$ASCEND_OPP_PATH/vendors"
echo SUCCESS
END
}

examples() {
  local lib=$ASCEND_HOME_PATH/opp/vendors/${vendor}_math/op_api/lib file
  cd build
  for file in $(find .. -path "*/$op/examples/*" -name 'test_aclnn_*.cpp'); do
    echo "Start compile and run examples file: $file"
    g++ "$file" -L "$lib" -lcust_opapi -Wl,-rpath="$lib" -o "test_aclnn_$op"
    "./test_aclnn_$op"
    echo "run test_aclnn_$op, execute samples success"
  done
}

main() {
  if [[ -n $TINY_DOES_NOTHING ]]; then
    echo "unparsed param: $1"
    return
  fi
  for word in "$@"; do
    case $word in
      --ops=*) op=${word#*=} ;;
      --vendor_name=*) vendor=${word#*=} ;;
    esac
  done
  if [[ $1 == --pkg ]]; then package; else op=$2 examples; fi
}

main "$@" 2>&1 | sed 's/^/[2026-01-01 00:00:00] /'
