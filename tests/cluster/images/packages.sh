#!/bin/bash
# packages.sh OUT: the layers that hold other people's programs. Slow, so cached apart from our own files.
set -euo pipefail
. "$(dirname "$0")/pack.sh"
OUT=$1 WORK=$1/work
ROOT=$WORK/base VENV=/var/lib/awx/venv/awx
mkdir -p "$WORK"

conda_layer() { # LAYER PREFIX PACKAGE
  local dir=$WORK/$1$2
  micromamba create --yes --quiet --always-copy --prefix "$dir" --relocate-prefix "$2" \
    --override-channels --channel conda-forge "$3"
  rm -rf "${dir:?}"/{conda-meta,include,share/{doc,man,terminfo},lib/*.a}
  layer "$1" "$WORK/$1"
}

wheels() { # DIR PIP_ARG...
  /usr/bin/python3 -m pip install --quiet --quiet --root-user-action ignore --no-compile --only-binary :all: \
    --python-version 3.11 --target "$WORK/$1" "${@:2}"
}

# Debian 12 has no receptor. Debian 13's is one file that needs only an older C library.
receptor() {
  mmdebstrap --quiet --variant=extract --include=receptor \
    --keyring=/usr/share/keyrings/debian-archive-keyring.gpg trixie "$WORK/trixie"
  carve "$WORK/trixie" "$WORK/ansible" usr/bin/receptor
}

downloads() {
  conda_layer postgres-13 /usr/lib/postgresql/13 postgresql=13.23
  conda_layer postgres-16 /usr/lib/postgresql/16 postgresql=16.14
  conda_layer valkey /usr/local valkey-server=9.1.0
  wheels site-packages django==4.2.10 kubernetes==29.0.0 psycopg==3.1.18 cryptography==41.0.7 urllib3==1.26.18 \
    pyyaml==6.0.1 receptorctl==1.4.4 ansible-runner==2.4.0 websockets==13.1
  wheels dist-packages ansible-core==2.15.13 ansible-runner==2.4.0 receptorctl==1.4.4 cryptography==41.0.7
  wheels builder --no-deps ansible-builder==3.1.0
  receptor
}

downloads &
debian_root "$ROOT" libnss-wrapper dumb-init busybox-static git python3 python3-yaml nginx \
  uwsgi-plugin-python3 redis-server postgresql-15 openssh-client openssh-server
wait $!

mkdir -p "$ROOT$VENV"/{bin,lib/python3.11}
mv "$WORK/site-packages" "$ROOT$VENV/lib/python3.11/"
printf '%s\n' 'home = /usr/bin' 'include-system-site-packages = false' >"$ROOT$VENV/pyvenv.cfg"
for name in python python3 python3.11; do ln -s /usr/bin/python3.11 "$ROOT$VENV/bin/$name"; done
mkdir -p "$ROOT"/usr/local/{bin,lib/python3.11}
mv "$WORK"/dist-packages/bin/* "$ROOT/usr/local/bin/"
mv "$WORK/dist-packages" "$ROOT/usr/local/lib/python3.11/"
rm -r "$ROOT/usr/local/lib/python3.11/dist-packages/ansible_test"
chroot "$ROOT" python3 -m compileall -q -j0 "$VENV" /usr/local/lib
install -D "$WORK/builder/ansible_builder/_target_scripts/entrypoint" "$WORK/ansible/opt/builder/bin/entrypoint"

mkdir -p "$WORK"/busybox/{bin,tmp}
chmod 1777 "$WORK/busybox/tmp"
mv "$ROOT/usr/bin/busybox" "$WORK/busybox/bin/"
(cd "$ROOT" && cp -L --parents lib*/ld-linux* "$WORK/busybox") # The Go programs need no library, only this.
for name in $("$WORK/busybox/bin/busybox" --list | grep -vx busybox); do ln -s busybox "$WORK/busybox/bin/$name"; done

# Libraries stay in the base. Programs do not, so that a script cannot use one that its real image lacks.
carve "$ROOT" "$WORK/python" 'usr/bin/python3*' 'usr/lib/python3*' 'usr/bin/git*' usr/lib/git-core
carve "$ROOT" "$WORK/web" var/lib/awx usr/sbin/nginx etc/nginx 'usr/bin/uwsgi*' usr/lib/uwsgi
carve "$ROOT" "$WORK/ansible" 'usr/local/bin/*' usr/local/lib/python3.11
carve "$ROOT" "$WORK/ssh" 'usr/bin/ssh*' usr/bin/scp usr/bin/sftp usr/sbin/sshd usr/lib/openssh etc/ssh
carve "$ROOT" "$WORK/redis" 'usr/bin/redis-*'
carve "$ROOT" "$WORK/postgres-15" usr/lib/postgresql usr/share/postgresql
for name in base busybox python web ansible ssh redis postgres-15; do layer "$name" "$WORK/$name"; done
rm -rf "$WORK"
