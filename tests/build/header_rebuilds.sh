#!/usr/bin/env bash
# Editing a header rebuilds the kernels that use it, for the GPU and for the emulator, and no others.
# Usage: header_rebuilds.sh SOURCE [MESON_OPTION...]
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -C "$1" --exclude='./build*' --exclude='./.*' -c . | tar -C "$scratch" -x
cd "$scratch"
meson setup build "${@:2}" >/dev/null

objects_of() { ninja -C build -t targets all | grep -oE "^kernels/[^:]*$1[._]cu[^:]*\.o" | sort -u; }
mapfile -t users < <(objects_of naive)
mapfile -t others < <(objects_of 'kernel_set')
expected=$([[ $* == *cuda=enabled* ]] && echo 2 || echo 1)
((${#users[@]} == expected && ${#others[@]} == expected)) || { echo "unexpected objects: ${users[*]}"; exit 1; }

rebuilds() { [[ $(ninja -C build "$1") != *"no work to do"* ]]; }

ninja -C build "${users[@]}" "${others[@]}" >/dev/null
sleep 1 # File times are coarse, and the edit must be later than the last object.
echo '// An edit.' >>kernels/core/problem.cuh
for object in "${users[@]}"; do
    rebuilds "$object" || { echo "$object was not rebuilt"; exit 1; }
done
for object in "${others[@]}"; do
    ! rebuilds "$object" || { echo "$object was rebuilt, but does not use the header"; exit 1; }
done
