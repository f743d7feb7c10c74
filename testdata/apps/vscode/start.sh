#!/bin/sh
# start.sh PORT: code-server on 127.0.0.1:PORT with the packaged extension, copies of _workspace, and nothing outbound.
set -eu
port=${1:?usage: start.sh PORT}
home=${APP_HOME:?the folder that the app is installed in}
seq=${SEQ:?the program for the extension to use}
here=$(cd "$(dirname "$0")" && pwd)
# The suite knows the port, and from that the folder and the display.
data=${TMPDIR:-/tmp}/seq-vscode-$port
mkdir -m 700 "$data"
trap 'kill ${pid:-} ${screen:-} 2>/dev/null; wait; rm -rf "$data"' EXIT
trap 'exit 143' INT TERM

npm --prefix "$here/../../../lsp/editors/vscode" run --silent package -- --out "$data"
cp -R "$here/_workspace" "$data/shop"
printf 'sequence broken {\n  clik "#pay"\n}\n' >"$data/shop/broken.seq"

# Only this copy has a display for seq's windows.
cp -R "$here/_workspace" "$data/desktop"
mkdir "$data/desktop/.vscode"
printf '{"seq.variables": {"DISPLAY": ":%s"}}\n' "$port" >"$data/desktop/.vscode/settings.json"
Xvfb ":$port" -screen 0 1300x900x24 -nolisten tcp &
screen=$!

mkdir -p "$data/user/User" "$data/user/Machine"
cp "$here/settings.json" "$data/user/User"
printf '{"seq.path": "%s"}\n' "$seq" >"$data/user/Machine/settings.json"

# The package's own wrapper would take any node on PATH.
set -- env -i HOME="$data" PATH="$PATH" SEQ_BROWSER="${SEQ_BROWSER:-}" LANG=C.UTF-8 EXTENSIONS_GALLERY='{}' \
  "$home/bin/node" "$home/share/code-server/out/node/entry.js" --user-data-dir "$data/user" --extensions-dir "$data/extensions"
"$@" --install-extension "$data/seq.vsix"
"$@" --bind-addr "127.0.0.1:$port" --auth none \
  --disable-telemetry --disable-update-check --disable-proxy --disable-workspace-trust "$data/shop" &
pid=$!
wait $pid
