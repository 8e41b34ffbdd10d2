#!/usr/bin/env bash
# Builds every package into build/packages/, on Debian 12, and installs the tools for that. It
# publishes nothing.
#
#   ambit-VERSION-linux-x86_64.tar.gz   programs, libraries and headers, for any folder
#   ambit_VERSION_amd64.deb             the same on Debian's own libraries, with a systemd unit
#   ambit-VERSION.tgz                   for npm
#   Ambit.VERSION.nupkg                 for NuGet
#   com.ambit.client-VERSION.tgz        for Unity's package manager
#   ambit-VERSION-*.whl                 for pip
set -euo pipefail
cd "$(dirname "$0")/.."
(($# == 0)) || exec sed -n '2,/^set /s/^# \?//p' scripts/package.sh
# shellcheck source=scripts/conda.sh
source scripts/conda.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$PWD/build/packages

scripts/packages.sh build dpkg-dev file
[[ -f build/build.ninja ]] || cmake --preset default --log-level=WARNING
cmake --build build --parallel "$(nproc)" --target ambit_installed
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)
rm -rf "$out"
mkdir "$out"

conda_packages "patchelf>=0.19" # Debian's cannot rename symbols.
use_node
use_dotnet
use_python

cpack --config build/CPackConfig.cmake -B "$scratch/deb" >/dev/null
mv "$scratch"/deb/*.deb "$out"

tree=ambit-$version-linux-$(uname -m)
lib=$scratch/$tree/lib
cmake --install build --prefix "$scratch/$tree" --component Unspecified --strip >/dev/null
python -B scripts/package/carry.py "$scratch/$tree"
tar --directory "$scratch" --owner=0 --group=0 --create --gzip --file "$out/$tree.tar.gz" "$tree"

# stage LANGUAGE FOLDER: copies its source to $scratch, and the libraries with all that they
# need to that folder in it.
stage() {
  tar --directory client --create --exclude={node_modules,dist,bin,obj,__pycache__} "$1" |
    tar --directory "$scratch" --extract
  install -D --mode=644 --target-directory "$scratch/$1/$2" "$lib"/libambit_*.so \
    "$lib"/ambit/{embedded,remote}/*.so "$lib/ambit/remote/NOTICES.txt"
}

# pack_with_npm FOLDER
pack_with_npm() (
  cd "$1"
  npm pkg set version="$version"
  npm pack --pack-destination "$out" --loglevel=error >/dev/null
)

stage node native
(cd "$scratch/node" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error &&
  npm run --silent build)
g++ -std=c++20 -O2 -Wall -Wextra -shared -fPIC -fvisibility=hidden -s -Iinclude \
  -isystem "$scratch"/node/node_modules/node-addon-api \
  -isystem "$scratch"/node/node_modules/node-api-headers/include \
  client/node/addon/lifetimes.cc -o "$scratch/node/native/lifetimes.node"
pack_with_npm "$scratch/node"

stage dotnet native
cp Directory.Build.props "$scratch"
dotnet pack "$scratch/dotnet/Ambit.csproj" --output "$out" -p:Version="$version" --verbosity quiet \
  --source "$scratch"
mkdir -p "$scratch/unity/Plugins"
mv "$scratch"/dotnet/{Runtime,package.json} "$scratch/unity"
mv "$scratch/dotnet/native" "$scratch/unity/Plugins/x86_64"
python scripts/package/unity_metas.py "$scratch/unity"
pack_with_npm "$scratch/unity"

stage python ambit/native
echo "$version" >"$scratch/python/VERSION"
glibc=$(getconf GNU_LIBC_VERSION | tr -c '0-9\n' _ | sed 's/^_*//')
# This Python's own link command would leave its folder in the extension's search path.
CC=gcc CFLAGS="-O2 -I$PWD -I$PWD/include" LDSHARED="gcc -shared -s" \
  python -m pip wheel --quiet --no-index --no-build-isolation --wheel-dir "$out" "$scratch/python" \
  --config-settings=--build-option="--py-limited-api=cp311 --plat-name=manylinux_${glibc}_$(uname -m)"

ls -1sh "$out"
