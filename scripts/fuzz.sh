#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS]
# Builds the fuzz targets under ASan and UBSan, and runs each for SECONDS (default 10) from the
# seed FUZZ_SEED (default 1). A failing input is saved in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-10}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: scripts/fuzz.sh [SECONDS]" >&2
  exit 2
fi
targets=(request_fuzzer trace_fuzzer)

scripts/packages.sh build clang-19 libclang-rt-19-dev
cmake -S . -B build-fuzz -G Ninja -DAMBIT_FUZZ=ON -DAMBIT_BUILD_TESTS=OFF \
  -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CXX_FLAGS_RELEASE="-O1 -gline-tables-only -DNDEBUG -fsanitize=fuzzer-no-link" \
  -DAMBIT_SANITIZE=address,undefined
cmake --build build-fuzz --parallel "$(nproc)" --target "${targets[@]}"

for target in "${targets[@]}"; do
  "build-fuzz/bin/$target" -seed="${FUZZ_SEED:-1}" -max_total_time="$seconds" -max_len=2048 \
    -len_control=0 -timeout=30 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    -artifact_prefix="build-fuzz/$target-"
done
