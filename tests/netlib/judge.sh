#!/usr/bin/env bash
# Has one of Netlib's testers judge a variant through the adapter, error exits included.
#
# Usage: judge.sh TESTER ADAPTER DEVICE VARIANT [SIZE...]
#   TESTER   the path of xblat3s, xblat3d, xblat3c or xblat3z
#   VARIANT  NAME, or gemm=NAME,trsm=NAME; only the operations that are named are tested
#   SIZE     at most nine, none above 65
set -euo pipefail

if (($# < 4)); then
    echo "usage: judge.sh TESTER ADAPTER DEVICE VARIANT [SIZE...]" >&2
    exit 2
fi
if [[ ! -x $1 ]]; then
    echo "$1 is missing: Debian's libblas-test has it"
    exit 77
fi
tester=$(realpath "$1") adapter=$(realpath "$2") device=$3 variant=$4
sizes=("${@:5}")
((${#sizes[@]} > 0)) || sizes=(0 1 2 7 16 31 33 64 65)

type=${1: -1}
scalars=(3 "0.0 1.0 0.7" 3 "0.0 1.0 1.3")
[[ $type == [sd] ]] || scalars=(3 "(0.0,0.0) (1.0,0.0) (0.7,-0.9)" 3 "(0.0,0.0) (1.0,0.0) (1.3,-1.1)")

routines=()
for op in gemm trsm; do
    [[ $variant == *=* && $variant != *$op=* ]] || routines+=("${type^}${op^^}")
done
((${#routines[@]} > 0)) || { echo "$variant names neither gemm nor trsm" >&2; exit 2; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The lines: the summary file and its unit, no snapshot, go on after a failure, test error exits, the limit on
# the test ratio, the sizes, the alphas, the betas, and the routines.
{
    printf '%s\n' "'summary'" 6 "'snapshot'" -1 F F T 16.0 "${#sizes[@]}" "${sizes[*]}" "${scalars[@]}"
    printf '%-6s T\n' "${routines[@]}"
} >input

# AddressSanitizer's runtime, if the adapter was built with it, must be loaded before anything else.
sanitizer=$(ldd "$adapter" | awk '/libasan/ { print $3 }')
ln -s "$adapter" adapter.so # LD_PRELOAD cannot hold a path with a space.
status=0
LD_PRELOAD="$sanitizer ./adapter.so" ASAN_OPTIONS=detect_leaks=0 TILEMARK_DEVICE=$device TILEMARK_VARIANT=$variant \
    "$tester" <input 2>notices || status=$?
cat notices
[[ ! -f summary ]] || grep -E 'PASSED|\*\*\*' summary || true
((status == 0)) || exit 1

# The tester exits with 0 whatever it finds, and would pass the system's BLAS if the adapter failed to load.
for routine in "${routines[@]}"; do
    op=${routine:1}
    grep -q "^netlib adapter: ${op,,} runs " notices
    grep -q "$routine  PASSED THE TESTS OF ERROR-EXITS" summary
    grep -q "$routine  PASSED THE COMPUTATIONAL TESTS" summary
done
! grep -q '\*\*\*' summary
