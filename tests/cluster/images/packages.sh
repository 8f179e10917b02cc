#!/bin/bash
# packages.sh OUT: the layers that hold other people's programs. Slow, so cached apart from our own files.
set -euo pipefail
. "$(dirname "$0")/pack.sh"
OUT=$1 WORK=$1/work
ROOT=$WORK/base VENV=/var/lib/awx/venv/awx
mkdir -p "$WORK"

conda_postgres() { # MAJOR VERSION
  local prefix=/usr/lib/postgresql/$1
  local dir=$WORK/postgres-$1$prefix
  micromamba create --yes --quiet --always-copy --prefix "$dir" --relocate-prefix "$prefix" \
    --override-channels --channel conda-forge "postgresql=$2"
  rm -rf "${dir:?}"/{conda-meta,include,share/{doc,man,terminfo},lib/*.a}
  layer "postgres-$1" "$WORK/postgres-$1"
}

venv() {
  /usr/bin/python3 -m pip install --quiet --quiet --root-user-action ignore --no-compile --only-binary :all: \
    --python-version 3.11 --target "$WORK/site-packages" \
    django==4.2.10 kubernetes==29.0.0 psycopg==3.1.18 cryptography==41.0.7 urllib3==1.26.18 pyyaml==6.0.1
}

(conda_postgres 13 13.23 && conda_postgres 16 16.14 && venv) &
debian_root "$ROOT" libnss-wrapper dumb-init busybox-static git python3 python3-yaml nginx \
  uwsgi-plugin-python3 redis-server postgresql-15
wait $!

mkdir -p "$ROOT$VENV"/{bin,lib/python3.11}
mv "$WORK/site-packages" "$ROOT$VENV/lib/python3.11/"
printf '%s\n' 'home = /usr/bin' 'include-system-site-packages = false' >"$ROOT$VENV/pyvenv.cfg"
for name in python python3 python3.11; do ln -s /usr/bin/python3.11 "$ROOT$VENV/bin/$name"; done
chroot "$ROOT" python3 -m compileall -q -j0 "$VENV"

mkdir -p "$WORK"/busybox/{bin,tmp}
chmod 1777 "$WORK/busybox/tmp"
mv "$ROOT/usr/bin/busybox" "$WORK/busybox/bin/"
(cd "$ROOT" && cp -L --parents lib*/ld-linux* "$WORK/busybox") # The Go programs need no library, only this.
for name in $("$WORK/busybox/bin/busybox" --list | grep -vx busybox); do ln -s busybox "$WORK/busybox/bin/$name"; done

# Libraries stay in the base. Programs do not, so that a script cannot use one that its real image lacks.
carve "$ROOT" "$WORK/python" 'usr/bin/python3*' 'usr/lib/python3*' 'usr/bin/git*' usr/lib/git-core
carve "$ROOT" "$WORK/web" var/lib/awx usr/sbin/nginx etc/nginx 'usr/bin/uwsgi*' usr/lib/uwsgi
carve "$ROOT" "$WORK/redis" 'usr/bin/redis-*'
carve "$ROOT" "$WORK/postgres-15" usr/lib/postgresql usr/share/postgresql
for name in base busybox python web redis postgres-15; do layer "$name" "$WORK/$name"; done
rm -rf "$WORK"
