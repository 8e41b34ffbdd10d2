#!/bin/bash
# Runs the C++, Python and C# examples against a real server.
# Usage: scripts/test_examples.sh [BUILD_DIR]
set -euo pipefail
build=$(realpath "${1:-$(dirname "$0")/../build}")
cd "$(dirname "$0")/.."
# shellcheck source=scripts/example_server.sh
source scripts/example_server.sh

scripts/packages.sh python3-grpcio python3-protobuf
cmake --build "$build" --target ambit-server game_loop
start_server "$build/bin/ambit-server"

expect_story "C++, embedded" "$build/examples/game_loop"
expect_story "C++, remote" "$build/examples/game_loop" "$address"

protoc -I proto --python_out="$scratch" --grpc_out="$scratch" \
  --plugin=protoc-gen-grpc="$(command -v grpc_python_plugin)" ambit/v1/interest.proto
expect_story "Python" env PYTHONPATH="$scratch" /usr/bin/python3 examples/python/stream_ticks.py "$address"

if ! dotnet=$(command -v dotnet); then
  dotnet=$PWD/.cache/dotnet/lib/dotnet/dotnet
  if [[ ! -x $dotnet ]]; then
    command -v micromamba >/dev/null || fail "the C# example needs dotnet, or micromamba to install it"
    micromamba create --yes --quiet --prefix "$PWD/.cache/dotnet" --channel conda-forge dotnet-sdk
  fi
fi
export DOTNET_CLI_HOME=$scratch DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=0
cp -r examples/csharp "$scratch/csharp"
"$dotnet" build "$scratch/csharp" --output "$scratch/game" --verbosity quiet --disable-build-servers
game=(env LD_LIBRARY_PATH="$build/lib" "$dotnet" "$scratch/game/Game.dll")
expect_story "C#, embedded" "${game[@]}"
expect_story "C#, remote" "${game[@]}" "$address"
