#!/usr/bin/env bash
# Installs what is missing, builds and starts the server with its inspector, and plays a match
# of 100 players and 50,000 entities against it.
#
#   scripts/demo.sh            for ten seconds, then verify it and print the report
#   scripts/demo.sh --watch    until Ctrl-C
set -euo pipefail
cd "$(dirname "$0")/.."

watch=false
for argument in "$@"; do
  case $argument in
    --watch) watch=true ;;
    -h | --help) exec sed -n '2,/^set /s/^# \?//p' scripts/demo.sh ;;
    *)
      echo "usage: scripts/demo.sh [--watch]" >&2
      exit 2
      ;;
  esac
done

scripts/packages.sh build
cmake --preset default --log-level=WARNING
cmake --build --preset default --parallel "$(nproc)" --target ambit-server ambit-loadtest

log=$(mktemp)
build/bin/ambit-server --listen=127.0.0.1:0 --inspector --http_listen=127.0.0.1:0 \
  --log_level=info 2>"$log" &
server=$!
disown
trap 'kill -KILL "$server" 2>/dev/null || true; rm -f "$log"' EXIT

# The server takes free ports, and logs them.
logged() { sed -n "/\"event\":\"listening\"/s/.*\"$1\":\"\([^\"]*\)\".*/\1/p" "$log"; }
until [[ -n $(logged http_address) ]]; do
  if ! kill -0 "$server" 2>/dev/null; then
    echo "The server did not start: $(cat "$log")" >&2
    exit 1
  fi
  sleep 0.1
done

play() { build/bin/ambit-loadtest --target="$(logged address)" --scene=match "$@"; }

printf '\nThe inspector is at http://%s/\n' "$(logged http_address)"
if $watch; then
  printf 'Press Ctrl-C to stop.\n\n'
  # Unverified, because verifying keeps every answer until the match ends.
  while true; do play --ticks=108000; done
fi
printf 'The match lasts ten seconds. scripts/demo.sh --watch keeps it going.\n\n'
play --ticks=300 --verify
