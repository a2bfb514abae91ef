# build.sh --toolkit=DIR: compiles the runtime into a relocatable folder.
# Tests see DIR/include, operators also DIR/pkg_inc, and both link against DIR/lib64.

sample=$hostkit/../../../sample
mkdir -p "$toolkit_dir"
cd "$toolkit_dir"
rm -rf include pkg_inc lib64 objects
mkdir lib64 objects

cp -R --no-preserve=mode "$hostkit"/*/include "$hostkit"/*/pkg_inc .
while read -r name targets; do
  [[ $name == '#' ]] && continue
  mkdir -p "pkg_inc/${name%/*}"
  # shellcheck disable=SC2086
  printf '#include "%s"\n' $targets >"pkg_inc/$name"
done < <(cat "$hostkit"/*/aliases.txt)
cp --no-preserve=mode "$sample"/math/*/op_api/aclnn_*.h include/aclnnop/

sed -n '/^  [a-z0-9_]*: {/{s/^  \([a-z0-9_]*\): {/{key: "\1", /; s/\([a-z_]*\): /.\1 = /g; s/$/,/p}' \
  "$hostkit/platforms.yaml" >objects/platforms.inc
sed -n 's/^ *- name: \(.*\)/"\1",/p' "$hostkit/kernels/faults.yaml" | sort -u >objects/faults.inc

# Compiles several sources as one unit, so that the standard headers are parsed once.
# Contraction is off because a fused multiply-add would make results depend on the CPU.
compile_unit() {
  local name=$1 level=$2 source sources=()
  shift 2
  for source; do sources+=(-include "$source"); done
  "$cxx" -std=c++17 "$level" -fPIC -fno-semantic-interposition -ffp-contract=off -pthread \
    -D_GLIBCXX_USE_CXX11_ABI=0 -Wall -Wextra -Wno-missing-field-initializers \
    -Iinclude -Ipkg_inc -Iobjects -I"$hostkit" -I"$sample" -I"$sample/common/inc" \
    "${sources[@]}" -x c++ -c /dev/null -o "objects/$name.o"
}

running=0 failed=0
finish_one() {
  wait -n || failed=1
  running=$((running - 1))
}
start_unit() {
  ((running < jobs)) || finish_one
  compile_unit "$@" &
  running=$((running + 1))
}

start_unit stock -O0 "$hostkit"/stock/src/*.cpp "$sample"/math/*/op_api/*.cpp
for folder in $(cd "$hostkit" && find . -path '*/src/*.cpp' ! -path './stock/*' -printf '%h\n' | sort -u); do
  folder=${folder#./} level=-O1
  [[ $folder == kernels/* ]] && level=-O2
  start_unit "${folder//\//-}" "$level" "$hostkit/$folder"/*.cpp
done
while ((running > 0)); do finish_one; done
((failed == 0)) || fail "[ERROR] $cxx could not compile the host runtime. It needs g++ 11 or newer."

link_library() {
  "$cxx" -shared -pthread -o "lib64/$1" "-Wl,-soname,$1,--no-undefined,-rpath,\$ORIGIN" -Llib64 "${@:2}"
}
link_library libascendcl.so objects/acl-*.o
rm objects/acl-*.o
link_library libnnopbase.so objects/*-*.o -lascendcl -ldl
link_library libopapi_math.so objects/stock.o -lnnopbase -lascendcl
rm -r objects
echo "host toolkit built in $PWD"
