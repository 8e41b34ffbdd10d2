#!/usr/bin/env bash
# Runs every linter on the files that Git tracks or would add, and installs what is missing.
#
#   scripts/lint.sh [PATH...]     only these folders or files, named from the project's root
set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1:-} != -h && ${1:-} != --help ]] || exec sed -n '2,/^set /s/^# \?//p' scripts/lint.sh

scripts/packages.sh build lint
listing=$(git ls-files --cached --others --exclude-standard --error-unmatch -- "${@:-.}")
failed=()
scripts/generate.sh --check || failed+=(generate.sh)

# check REGEX COMMAND...: runs the command on the files whose paths match, if there are any.
check() {
  local file files=()
  while read -r file; do
    if [[ $file =~ $1 && -f $file ]]; then files+=("$file"); fi
  done <<<"$listing"
  ((${#files[@]} > 0)) || return 0
  echo "$2: ${#files[@]} files"
  "${@:2}" "${files[@]}" || failed+=("$2")
}

check '\.(c|cc|h)$' clang-format-19 --dry-run --Werror
check '\.sh$|^\.ci/run$' shellcheck --external-sources
check '\.py$' flake8 --max-line-length=100
listing=$(sed '/_test\.py$/d' <<<"$listing")
check '\.py$' mypy --cache-dir=.cache/mypy --disallow-untyped-defs --ignore-missing-imports

# clang-tidy needs the compiler's arguments and the generated headers, but no object file.
[[ -f build/compile_commands.json ]] || cmake --preset default --log-level=WARNING
ninja -C build -t targets all | sed -n 's/^\([^/].*\.h\): CUSTOM_COMMAND$/\1/p' |
  xargs ninja -C build --quiet
listing=$(sed '\|^client/node/|d' <<<"$listing") # test_languages.sh has the addon's headers.
check '\.(c|cc)$' scripts/tidy.py build

if ((${#failed[@]} > 0)); then
  echo "FAILED: ${failed[*]}" >&2
  exit 1
fi
