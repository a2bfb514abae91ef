# build.sh --pkg: builds the operator's libraries and packs them into a self-extracting installer.

require_environment
[[ -n $ops ]] || fail "[ERROR] The host driver builds named operators only. Add --ops=NAME."
arch=$(uname -m)
rm -rf build_out
mkdir -p build build_out

echo "$rule"
echo "build package start"
cmake -S "$hostkit/cmake" -B build -G Ninja --log-level=WARNING \
  -DSOURCE_ROOT:STRING="$(cd "$OPCOV_SOURCE_DIR" && pwd)" -DTOOLKIT:STRING="$ASCEND_HOME_PATH" \
  -DCOMPILER:STRING="$(command -v "$cxx" || echo "$cxx")" -DOPERATORS:STRING="${ops//,/;}" \
  -DASCEND_COMPUTE_UNIT:STRING="$soc" -DENABLE_COVERAGE="$coverage" \
  -DENABLE_EXPERIMENTAL="$experimental" -DEXTRA_FLAGS:STRING="${OPCOV_EXTRA_CXXFLAGS:-}" || exit 1
# What an earlier configuration built, such as tiling that is no longer mapped, must not linger.
ninja -C build -t cleandead >/dev/null
if ! LC_ALL=C ninja -C build -j "$jobs" | tee build/compile.log; then
  name_what_is_missing build/compile.log
  exit 1
fi

stage=build/package
tiling=$stage/op_impl/ai_core/tbe/op_tiling
rm -rf "$stage"
mkdir -p "$stage"/{op_api/lib,op_api/include,scripts}
cp build/libcust_opapi.so "$stage/op_api/lib/"
xargs -r -d '\n' cp --no-preserve=mode -t "$stage/op_api/include" <build/api_headers.txt
if [[ -f build/libcust_opmaster_rt2.0.so ]]; then
  mkdir -p "$tiling/lib/linux/$arch"
  cp build/libcust_opmaster_rt2.0.so "$tiling/lib/linux/$arch/"
  ln -s "lib/linux/$arch/libcust_opmaster_rt2.0.so" "$tiling/liboptiling.so"
fi
cp --no-preserve=mode "$hostkit/driver/uninstall.sh" "$stage/scripts/"

# Dates and owners are fixed, so that the same libraries give the same package.
package=cann-ops-math-${vendor}_linux-$arch.run
{
  sed "s/@VENDOR@/${vendor}_math/" "$hostkit/driver/installer.sh"
  tar -C "$stage" --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner -cf - . | gzip -1n
} >"build/$package"
chmod +x "build/$package"
mv "build/$package" build_out/

echo "$rule"
echo "build package end"
echo "$rule"
