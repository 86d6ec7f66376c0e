#!/usr/bin/env bash
# Runs a bundle's tests: all of them, or the suites and tests that are named, as in `./run-tests gpu`.
set -u

bundle=$(dirname "$(realpath "$0")")
export LD_LIBRARY_PATH=$bundle/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
wanted=("$@")
passed=0 failed=0 skipped=0

is_named() { [[ $1 == "$2" || " $3 " == *" $1 "* ]]; }

is_wanted() {
    local word
    for word in "${wanted[@]}"; do
        is_named "$word" "$1" "$2" && return
    done
    ((${#wanted[@]} == 0))
}

# tests.list calls run_test NAME SUITES TIMEOUT_S FOLDER COMMAND... for each test. The first reading of it
# makes sure that no misspelt name passes for a success.
for word in "${wanted[@]}"; do
    known=false
    # shellcheck disable=SC2317 # Called from tests.list.
    run_test() { is_named "$word" "$1" "$2" && known=true; }
    # shellcheck source=/dev/null
    source "$bundle/tests.list"
    if ! $known; then
        echo "run-tests: no suite or test is named '$word'; tests.list has the names" >&2
        exit 2
    fi
done

# timeout puts a test in a process group of its own, which would otherwise outlive an interrupt and keep the GPU.
log=$(mktemp)
trap 'jobs -p | xargs -r kill; rm -f "$log"' EXIT

run_test() {
    is_wanted "$1" "$2" || return 0
    local output ending start=$SECONDS
    (cd "$4" && exec timeout --kill-after=5 "$3" "${@:5}") >"$log" 2>&1 </dev/null &
    wait $!
    local status=$?
    output=$(<"$log")
    case $status in
    0) ending=passed passed=$((passed + 1)) output= ;;
    77) ending=skipped skipped=$((skipped + 1)) ;;
    124) ending="timed out" failed=$((failed + 1)) ;;
    *) ending=FAILED failed=$((failed + 1)) ;;
    esac
    printf '%-9s %4d s  %s\n' "$ending" $((SECONDS - start)) "$1"
    [[ -z $output ]] || tail -n 40 <<<"$output" | sed 's/^/    /'
}
# shellcheck source=/dev/null
source "$bundle/tests.list"

echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
