#!/bin/bash
# build.sh OUT PACKAGES: add our own files to the layers from packages.sh, and describe the images.
set -euo pipefail
. "$(dirname "$0")/../env.sh"
. "$CLUSTER_DIR/images/pack.sh"
umask 022
OUT=$1 WORK=$1/work SOURCE=$CLUSTER_DIR/images
VENV=/var/lib/awx/venv/awx
SITE=$VENV/lib/python3.11/site-packages
ln "$2"/*.tar "$2"/*.sha256 "$OUT"

put() { # LAYER DIR FILE...
  mkdir -p "$WORK/$1$2"
  cp -r --no-preserve=ownership "${@:3}" "$WORK/$1$2/"
  chmod -R go+rX "$WORK/$1"
}

add_user() { # LAYER NAME ID HOME
  mkdir -p "$WORK/$1/etc"
  printf '%s\n' root:x:0:0::/root:/bin/bash "$2:x:$3:$3::$4:/bin/bash" >"$WORK/$1/etc/passwd"
  printf '%s\n' root:x:0: "$2:x:$3:" >"$WORK/$1/etc/group"
}

link_postgres() { # LAYER MAJOR
  local name
  mkdir -p "$WORK/$1/usr/bin"
  for name in postgres initdb psql createdb createuser dropdb vacuumdb pg_{ctl,isready,dump,dumpall,restore,controldata}; do
    ln -s "/usr/lib/postgresql/$2/bin/$name" "$WORK/$1/usr/bin/"
  done
}

# Files out of the layers that packages.sh made.
unpack() { # FROM_LAYER LAYER PATH...
  mkdir -p "$WORK/$2"
  tar -C "$WORK/$2" -xf "$OUT/$1.tar" "${@:3}"
}

# The public authorities, where CentOS keeps them. Debian's programs are led there by a link.
trust_store() {
  local root=$WORK/trust extracted=/etc/pki/ca-trust/extracted link
  unpack base trust ./etc/ssl/certs/ca-certificates.crt
  put trust /usr/bin "$SOURCE/trust/update-ca-trust"
  install -d "$root$extracted"/{pem,openssl} "$root"/etc/pki/{ca-trust/source/anchors,tls/certs}
  cp "$root/etc/ssl/certs/ca-certificates.crt" "$root$extracted/pem/tls-ca-bundle.pem"
  cp "$root/etc/ssl/certs/ca-certificates.crt" "$root$extracted/openssl/ca-bundle.trust.crt"
  for link in pki/tls/{cert.pem,certs/ca-bundle.crt} ssl/certs/ca-{bundle,certificates}.crt; do
    ln -sf "$extracted/pem/tls-ca-bundle.pem" "$root/etc/$link"
  done
  layer trust "$root"
}

awx_layer() { # LAYER VERSION
  local root=$WORK/$1
  mkdir -p "$root$SITE/awx.dist-info"
  printf '%s\n' 'Metadata-Version: 2.1' 'Name: awx' "Version: $2" >"$root$SITE/awx.dist-info/METADATA"
  find "$root" -name __pycache__ -prune -exec rm -r {} +
  /usr/bin/python3 -m compileall -q --invalidation-mode checked-hash -s "$root" -p / "$root$SITE"
  chmod 775 "$root/var/lib/awx"
  layer "$1" "$root"
}

awx() {
  local root=$WORK/awx config
  put awx "$SITE" "$SOURCE/awx/awx"
  put awx /usr/bin "$SOURCE"/awx/bin/{launch_awx_*.sh,awx-python}
  put awx "$VENV/bin" "$SOURCE"/awx/bin/{awx-manage,uwsgi}
  put awx /etc/tower "$SOURCE/awx/uwsgi.ini"
  ln -s "$VENV/bin/awx-manage" "$root/usr/bin/"
  # Writable for group 0 only, as in the real image.
  add_user awx nginx 999 /var/lib/nginx
  chmod 664 "$root"/etc/{passwd,group}
  install -d -m 775 "$root"/var/{lib/{awx/rsyslog,nginx},log/nginx} "$root"/run/{supervisor,awx-rsyslog,awx-receptor}
  install -d "$root/var/lib/awx/public/static"
  ln -s /dev/stdout "$root/var/log/nginx/access.log"
  ln -s /dev/stderr "$root/var/log/nginx/error.log"
  awx_layer awx 24.6.1
  put awx-newer "$SITE/awx/main/migrations" "$SOURCE"/awx/newer/*.py
  awx_layer awx-newer 24.6.2

  config='{"User": "1000", "Entrypoint": ["dumb-init", "--"], "Env": ["HOME=/var/lib/awx", "LANG=en_US.UTF-8"]}'
  image lab.test/awx:24.6.1 "$config" base trust python web awx
  image lab.test/awx:24.6.2 "$config" base trust python web awx awx-newer
}

sclorg() { # MAJOR
  local name=sclorg-$1
  put "$name" /usr/bin "$SOURCE"/sclorg/{container-entrypoint,run-postgresql}
  put "$name" /usr/libexec "$SOURCE/sclorg/check-container"
  put "$name" /usr/share/container-scripts/postgresql/start "$SOURCE/sclorg/set_passwords.sh"
  add_user "$name" postgres 26 /var/lib/pgsql
  link_postgres "$name" "$1"
  install -d -m 775 -o 26 -g 0 "$WORK/$name"/{var/lib/pgsql{,/data},run/postgresql,opt/app-root/src}
  layer "$name" "$WORK/$name"
  image "lab.test/postgresql-$1:1" '{"User": "26", "Entrypoint": ["container-entrypoint"], "Cmd": ["run-postgresql"],
    "WorkingDir": "/opt/app-root/src", "Env": ["HOME=/var/lib/pgsql", "PGUSER=postgres", "APP_DATA=/opt/app-root",
    "CONTAINER_SCRIPTS_PATH=/usr/share/container-scripts/postgresql", "POSTGRESQL_VERSION='"$1"'"]}' \
    base trust "postgres-$1" "$name"
}

official_postgres() { # LAYER TAG ID
  put "$1" /usr/local/bin "$SOURCE/postgres/docker-entrypoint.sh"
  ln -s docker-entrypoint.sh "$WORK/$1/usr/local/bin/docker-ensure-initdb.sh"
  add_user "$1" postgres "$3" /var/lib/postgresql
  link_postgres "$1" 15
  install -d -m 1777 -o "$3" -g "$3" "$WORK/$1"/{var/lib/postgresql{,/data},run/postgresql}
  layer "$1" "$WORK/$1"
  image "lab.test/postgres:$2" '{"Entrypoint": ["docker-entrypoint.sh"], "Cmd": ["postgres"], "StopSignal": "SIGINT",
    "Env": ["PGDATA=/var/lib/postgresql/data", "PG_MAJOR=15", "LANG=en_US.utf8"]}' base postgres-15 "$1"
}

# Hide all of the base's programs behind BusyBox's. The real image adds bash, getent, and gosu for setpriv's job.
alpine_programs() { # LAYER
  local bin=$WORK/$1/usr/bin name
  unpack base "$1" ./usr/bin/{bash,getent,locale,setpriv}
  tar -xOf "$OUT/busybox.tar" ./bin/busybox | install /dev/stdin "$bin/busybox"
  for name in $("$bin/busybox" --list); do [[ -e $bin/$name ]] || ln -s busybox "$bin/$name"; done
  install -d "$WORK/$1/usr/sbin"
  touch "$WORK/$1"/usr/{bin,sbin}/.wh..wh..opq
}

# As ansible-builder makes it: the user has no name until the entrypoint appends one to /etc/passwd.
execution_environment() {
  local root=$WORK/ee
  install -d "$root"/{etc,usr/bin,run/receptor}
  install -d -m 775 "$root/runner"
  install -m 664 <(echo root:x:0:0::/root:/bin/bash) "$root/etc/passwd"
  ln -s python3 "$root/usr/bin/python"
  layer ee "$root"
  image lab.test/awx-ee:24.6.1 '{"User": "1000", "Entrypoint": ["/opt/builder/bin/entrypoint", "dumb-init"],
    "Cmd": ["bash"], "WorkingDir": "/runner"}' base trust python ssh ansible ee
}

git_server() {
  add_user git git 999 /tmp
  layer git "$WORK/git"
  image lab.test/git:1 '{"Cmd": ["bash"]}' base python ssh git
}

static_program() { # NAME
  put "$1" /usr/bin "$TOOLS/bin/$1"
  layer "$1" "$WORK/$1"
}

trust_store
awx
for major in 13 15 16; do sclorg "$major"; done
official_postgres official 15 999
alpine_programs alpine
official_postgres alpine 15-alpine 70
execution_environment
git_server
static_program restic
static_program weed
static_program traefik
image lab.test/restic:1 '{"Entrypoint": ["/usr/bin/restic"]}' busybox restic
image lab.test/seaweedfs:1 '{"Entrypoint": ["/usr/bin/weed"]}' busybox weed
image lab.test/redis:7 '{"Cmd": ["redis-server"], "WorkingDir": "/data"}' base redis
image lab.test/valkey:1 '{"Cmd": ["valkey-server"], "WorkingDir": "/data"}' base valkey
image lab.test/traefik:1 '{"Entrypoint": ["traefik"]}' base traefik
image lab.test/busybox:1 '{"Cmd": ["sh"]}' busybox
image lab.test/pause:1 '{"User": "65535", "Entrypoint": ["sleep", "2147483647"]}' busybox
rm -rf "$WORK"
