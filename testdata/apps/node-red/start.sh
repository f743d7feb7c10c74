#!/bin/sh
# start.sh PORT: a fresh Node-RED on 127.0.0.1:PORT, with its flows in a temporary folder and nothing outbound.
set -eu
port=${1:?usage: start.sh PORT}
home=${APP_HOME:?the folder that the app is installed in}
data=$(mktemp -d)
trap 'kill ${pid:-} 2>/dev/null; wait; rm -rf "$data"' EXIT
trap 'exit 143' INT TERM

cat > "$data/settings.js" <<'SETTINGS'
module.exports = {
  uiHost: '127.0.0.1',
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
  logging: { console: { level: 'warn' } },
};
SETTINGS
node "$home/node_modules/node-red/red.js" --userDir "$data" --settings "$data/settings.js" --port "$port" &
pid=$!
wait $pid
