# shellcheck shell=bash
# Sourced by the tests of the examples and of the packages, from the project's root. Gives them a
# scratch folder and a server, both of which go when the script ends.

scratch=$(mktemp -d)
address=unix:$scratch/ambit.sock
expected=$PWD/examples/game_loop/expected.txt
server_pid=
trap '[[ -z $server_pid ]] || kill -KILL "$server_pid" || true; rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# start_server PROGRAM
start_server() {
  "$1" --listen="$address" >"$scratch/server.log" 2>&1 &
  server_pid=$!
  disown
  for _ in {1..300}; do
    [[ -S ${address#unix:} ]] && return
    sleep 0.1
  done
  fail "the server did not start: $(cat "$scratch/server.log")"
}

# expect_story NAME COMMAND...: every example tells the same one.
expect_story() {
  timeout 120 "${@:2}" >"$scratch/story.txt" || fail "$1 exited with $?"
  diff -u "$expected" "$scratch/story.txt" || fail "$1 printed something else"
  echo "ok: $1"
}
