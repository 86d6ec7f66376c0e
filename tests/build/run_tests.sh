#!/usr/bin/env bash
# A bundle's runner reports a failure with its output, and takes its test along when it is stopped.
set -euo pipefail

bundle=$(mktemp -d)
trap 'rm -rf "$bundle"' EXIT
cp "$(dirname "$0")/../../tools/run-tests.sh" "$bundle/run-tests"
cat >"$bundle/tests.list" <<'LIST'
run_test fails quick 60 "$bundle" sh -c 'echo its reason; exit 1'
run_test lingers slow 60 "$bundle" sh -c 'trap "echo >stopped; exit" TERM; echo >started; sleep 60 & wait'
LIST

appears() { timeout 20 sh -c "until [ -e '$bundle/$1' ]; do sleep 0.05; done"; }

bash "$bundle/run-tests" quick >"$bundle/output" && exit 1
grep -q 'its reason' "$bundle/output"
grep -qx '0 passed, 1 failed, 0 skipped' "$bundle/output"

bash "$bundle/run-tests" slow &
appears started
kill $!
appears stopped
