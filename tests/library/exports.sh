#!/usr/bin/env bash
# The library exports the headers' functions and nothing else, and needs neither peer. Usage: exports.sh LIBRARY HEADER...
set -euo pipefail

diff <(nm --dynamic --defined-only --format=just-symbols "$1" | sort) \
    <(sed -nE 's/^tilemark_status (tilemark_\w+)\(.*/\1/p' "${@:2}" | sort)
needed=$(readelf --dynamic "$1" | grep NEEDED || true)
if grep -E 'cublas|openblas|cudart' <<<"$needed"; then exit 1; fi
