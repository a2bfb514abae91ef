#!/usr/bin/env bash
# Removes the vendor package that holds this script, and its place in the load order.
set -euo pipefail

package=$(cd "$(dirname "$0")/.." && pwd)
config=${package%/*}/config.ini
[[ $package == */vendors/* && -d $package/op_api ]] || {
  echo "[ERROR] Run the copy of this script inside an installed package."
  exit 1
}

if [[ -f $config ]]; then
  others=$(sed -n 's/^load_priority=//p' "$config" | tr ',' '\n' | grep -vxF "${package##*/}" | paste -sd, || true)
  echo "load_priority=$others" >"$config"
fi
rm -rf "$package"
echo "SUCCESS"
