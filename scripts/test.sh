#!/usr/bin/env bash
# Installs what is missing, builds everything in build/, optimised, and runs the tests.
#
#   scripts/test.sh [CMAKE_ARGUMENT...]     such as -DAMBIT_WERROR=ON
#
# AMBIT_SEEDS=N gives the property tests N times as many seeds, and AMBIT_SEED=N just that one.
# .ci/run adds the linters, the sanitizers and the end-to-end scripts.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1:-} != -h && ${1:-} != --help ]] || exec sed -n '2,/^set /s/^# \?//p' scripts/test.sh

scripts/packages.sh build
cmake --preset default --log-level=WARNING "$@"
cmake --build --preset default --parallel "$(nproc)"
ctest --preset default --parallel "$(nproc)" --progress
