#!/usr/bin/env bash
# Fuzzes a reader with libFuzzer, under AddressSanitizer and UBSan. It needs clang and its runtime.
# Usage: tests/fuzz/fuzz.sh config|result [SECONDS]. The corpus and any findings go to build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
reader=${1:?config or result}
work=build-fuzz/$reader
mkdir -p "$work/corpus"
cp tests/harness/fixtures/"$reader"*.json "$work/corpus"

read -ra libraries <<<"$(pkg-config --cflags --libs libcjson openblas)"
clang -std=c11 -D_GNU_SOURCE -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -DTILEMARK_INSTALLED_DATA='"."' \
    -Iharness -Ikernels -Ireference "tests/fuzz/$reader.c" harness/*.c \
    harness/{support,config,results,judge,output,charts}/*.c reference/*.c \
    "${libraries[@]}" -lm -o "$work/fuzz"
"$work/fuzz" -max_total_time="${2:-60}" -timeout=10 -artifact_prefix="$work/" "$work/corpus"
