#!/bin/sh
# start.sh PORT: a fresh JupyterLab on 127.0.0.1:PORT, with its files in a temporary folder and nothing outbound.
set -eu
port=${1:?usage: start.sh PORT}
home=${APP_HOME:?the folder that the app is installed in}
data=$(mktemp -d)
trap 'kill ${pid:-} 2>/dev/null; wait; rm -rf "$data"' EXIT
trap 'exit 143' INT TERM

mkdir "$data/files"
cp -R "$(dirname "$0")/settings" "$data/settings"
cd "$data/files"
env -i HOME="$data" PATH="$home/bin:/usr/bin:/bin" SHELL=/bin/sh LANG=C.UTF-8 JUPYTERLAB_SETTINGS_DIR="$data/settings" \
  jupyter lab --no-browser --allow-root --ip 127.0.0.1 --port "$port" --port-retries 0 --log-level WARN \
  --ServerApp.root_dir "$data/files" --IdentityProvider.token "${JUPYTER_TOKEN:-let-me-in}" \
  --FileContentsManager.delete_to_trash False --FileContentsManager.always_delete_dir True \
  --LabApp.extension_manager readonly --LabApp.news_url None --LabApp.check_for_updates_class jupyterlab.NeverCheckForUpdate &
pid=$!
wait $pid
