#!/bin/sh
# start.sh PORT: Open MCT on 127.0.0.1:PORT. It keeps its objects in the browser's localStorage.
set -eu
port=${1:?usage: start.sh PORT}
home=${APP_HOME:?the folder that the app is installed in}
data=$(mktemp -d)
trap 'kill ${pid:-} 2>/dev/null; wait; rm -rf "$data"' EXIT
trap 'exit 143' INT TERM

cp "$(dirname "$0")/index.html" "$data"
ln -s "$home/node_modules/openmct/dist" "$data/dist"
python3 -m http.server --bind 127.0.0.1 --directory "$data" "$port" 2>/dev/null &
pid=$!
wait $pid
