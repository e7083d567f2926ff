#!/bin/sh
# Checks that a built Wick starts: its commands print, and its window opens and stays open.
# With OPENGL=optional, the plain refusal of a computer that has no OpenGL passes too.
set -eu
wick=$1
WICK_HOME=$(mktemp -d)
export WICK_HOME
window=""
trap 'kill $window 2>/dev/null || :; wait; rm -rf "$WICK_HOME" || :' EXIT

"$wick" --version | grep '^wick [0-9]'
"$wick" --offline bars demo:ALPHA --last 3 | grep '^time,open,high,low,close,volume'

"$wick" --offline 2>"$WICK_HOME/errors" &
window=$!
for _ in $(seq 60); do
	sleep 1
	kill -0 $window 2>/dev/null || break
	if grep -s 'the window is open' "$WICK_HOME/wick.log" && sleep 3 && kill -0 $window; then
		exit 0
	fi
done
cat "$WICK_HOME/errors" "$WICK_HOME/wick.log" >&2
[ "${OPENGL:-}" = optional ] && grep -q 'needs OpenGL' "$WICK_HOME/errors"
