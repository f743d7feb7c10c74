#!/bin/sh
# start.sh PORT: a fresh Syncthing on 127.0.0.1:PORT, whose home is a temporary folder. config.xml turns all outside connections off.
set -eu
port=${1:?usage: start.sh PORT}
bin=${APP_HOME:?the folder that the app is installed in}/bin
home=$(mktemp -d)
trap 'kill ${pid:-} 2>/dev/null; wait; rm -rf "$home"' EXIT
trap 'exit 143' INT TERM
cp "$(dirname "$0")/config.xml" "$home"
HOME=$home "$bin/syncthing" serve --home "$home" --gui-address "http://127.0.0.1:$port" --no-browser --no-upgrade --no-restart &
pid=$!
wait $pid
