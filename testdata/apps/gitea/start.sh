#!/bin/sh
# start.sh PORT: a fresh Gitea on 127.0.0.1:PORT, data in a temp folder, nothing outbound.
# Users: boss (admin), alice, bob; password $GITEA_PASSWORD or Sup3r-secret-pw.
set -eu
port=${1:?usage: start.sh PORT}
bin=${APP_HOME:?the folder that the app is installed in}/bin
d=$(mktemp -d)
trap 'kill ${pid:-} 2>/dev/null; wait; rm -rf "$d"' EXIT; trap 'exit 143' INT TERM
sed "s|@DIR@|$d|g; s|@PORT@|$port|g" "$(dirname "$0")/app.ini" > "$d/app.ini"
as=""  # Gitea will not run as root
if [ "$(id -u)" = 0 ]; then chown -R nobody "$d"; as="setpriv --reuid=nobody --regid=nogroup --clear-groups"; fi
gitea="$as env -i HOME=$d USER=$($as id -un) PATH=$bin:/usr/bin:/bin $bin/gitea -w $d -c $d/app.ini"
cd "$d"
$gitea migrate >/dev/null
for u in "boss --admin" alice bob; do
  $gitea admin user create --username $u --email "${u%% *}@example.test" \
    --password "${GITEA_PASSWORD:-Sup3r-secret-pw}" --must-change-password=false >/dev/null
done
$gitea web & pid=$!
wait $pid
