#!/bin/sh
# start.sh PORT: one page for each component library, on 127.0.0.1:PORT.
set -eu
port=${1:?usage: start.sh PORT}
home=${APP_HOME:?the folder that the app is installed in}
data=$(mktemp -d)
trap 'kill ${pid:-} 2>/dev/null; wait; rm -rf "$data"' EXIT
trap 'exit 143' INT TERM

cd "$(dirname "$0")/pages"
NODE_PATH="$home/node_modules" "$home/node_modules/.bin/esbuild" ./*.jsx --bundle --minify --jsx=automatic --log-level=error --outdir="$data"
for page in *.jsx; do
  name=${page%.jsx}
  touch "$data/$name.css"
  sed "s/NAME/$name/g" page.html > "$data/$name.html"
done
python3 -m http.server --bind 127.0.0.1 --directory "$data" "$port" 2>/dev/null &
pid=$!
wait $pid
