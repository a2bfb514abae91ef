#!/usr/bin/env bash
# Installs an operator package built for opcov's host target. A tar archive follows this script.
set -euo pipefail

vendor=@VENDOR@
force=false install_path='' mode=750

fail() {
  echo "[ops_custom] [ERROR] $*"
  exit 1
}

for option; do
  case $option in
    --quiet) ;;
    --force) force=true ;;
    --install-for-all) mode=755 ;;
    --install-path=/*) install_path=${option#*=} ;;
    --install-path=*) fail "--install-path must be absolute." ;;
    *) fail "Unknown option $option. Use --quiet, --force, --install-for-all or --install-path=DIR." ;;
  esac
done

# Upstream's older installer takes this variable for its destination.
install_path=${install_path:-${ASCEND_CUSTOM_OPP_PATH:-}}
root=${install_path:-${ASCEND_OPP_PATH:-}}
[[ -n $root ]] || fail "ASCEND_OPP_PATH is not set. Set it, or give --install-path=DIR."
vendors=$root/vendors
mkdir -p "$vendors" || fail "Cannot create $vendors."

unpacked=$(mktemp -d "$vendors/.unpack.XXXXXX") || fail "Cannot write to $vendors."
trap 'rm -rf "$unpacked"' EXIT
archive_line=$(grep -a -n -m1 '^exit 0 # archive$' "$0" | cut -d: -f1)
tail -n +$((archive_line + 1)) "$0" | tar -xzmf - --no-same-owner -C "$unpacked" ||
  fail "Cannot unpack the package. It is damaged, or the disk is full."

if ! $force && [[ ! -f $unpacked/op_impl/ai_core/tbe/op_tiling/liboptiling.so ]]; then
  fail "The package has no libcust_opmaster_rt2.0.so. Build it with tiling sources, or add --force."
fi

rm -rf "${vendors:?}/$vendor"
mv "$unpacked" "$vendors/$vendor"
# As upstream, this reaches every other vendor too.
chmod -R "$mode" "$vendors"

if [[ -n $install_path ]]; then
  mkdir -p "$vendors/$vendor/bin"
  {
    printf 'export ASCEND_CUSTOM_OPP_PATH=%q${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}\n' "$vendors/$vendor"
    printf 'export LD_LIBRARY_PATH=%q${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\n' "$vendors/$vendor/op_api/lib"
  } >"$vendors/$vendor/bin/set_env.bash"
else
  touch "$vendors/config.ini"
  priority=$vendor
  for name in $(sed -n 's/^load_priority=//p' "$vendors/config.ini" | tr ',\r' '  '); do
    [[ $name == "$vendor" ]] || priority+=,$name
  done
  echo "load_priority=$priority" >"$vendors/config.ini"
fi

echo "SUCCESS"
exit 0 # archive
