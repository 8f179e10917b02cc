#!/bin/bash
# Install what the cluster tests need. Does nothing when all is there.
#   install.sh          programs, Debian packages and stand-in images (needs root)
#   install.sh --tools  only the programs and Python 3.9 (needs no root)
set -euo pipefail
. "$(dirname "$0")/env.sh"

CONDA=(
  kubernetes-server=1.34.3 kubernetes-node=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 coredns=1.8.4
  runc=1.4.1 argocd-cli=3.4.3 flux=2.8.8 kustomize=5.8.1 go-sops=3.13.1 age=1.3.1 kubeseal=0.27.1
  restic=0.18.1 seaweedfs=4.18 actionlint=1.7.12 traefik=3.7.1
)
DEBIAN=(
  containerd containernetworking-plugins iproute2 iptables procps redis-server git curl jq openssl
  mmdebstrap python3-pip nginx postgresql-15
)

# What the programs of runtime/ find in AWX 23.0.0, the oldest image that we accept, and pytest.
OLDEST_PYTHON_PACKAGES=(
  django==4.2.3 kubernetes==25.3.0 psycopg==3.1.9 cryptography==41.0.3 urllib3==1.26.13 pyyaml==6.0.1 pytest==8.4.2
)

need_micromamba() { command -v micromamba >/dev/null || die "Install micromamba first: the programs come from conda-forge."; }

tools() {
  [[ $(cat "$TOOLS/.specs" 2>/dev/null) == "${CONDA[*]}" ]] && return
  need_micromamba
  echo "Installing programs into $TOOLS" >&2
  local verb=create
  [[ -d $TOOLS/conda-meta ]] && verb=install
  micromamba "$verb" --yes --quiet --prefix "$TOOLS" --override-channels --channel conda-forge "${CONDA[@]}" >&2
  echo "${CONDA[*]}" >"$TOOLS/.specs"
}

# conda-forge has no promtool. Unpacking Debian's package needs no root, and starts no Prometheus.
unpack_promtool() (
  command -v promtool >/dev/null && exit
  command -v apt-get >/dev/null || die "Install promtool first: it comes with Prometheus, and tests the alerts."
  echo "Installing promtool into $PROMTOOL" >&2
  mkdir -p "$PROMTOOL"
  cd "$PROMTOOL"
  # Package lists of its own, since a new machine has none and only root may renew the system's.
  mkdir -p apt/partial
  local apt=(apt-get -qq -o "Dir::State::Lists=$PWD/apt" -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2
  # Releases after Debian 12 have it in a package of its own.
  "${apt[@]}" download promtool 2>/dev/null || "${apt[@]}" download prometheus >&2
  dpkg-deb --extract ./*.deb unpacked
  mv unpacked/usr/bin/promtool .
  rm -r ./*.deb unpacked apt
)

oldest_python() {
  [[ $(cat "$OLDEST_PYTHON/.specs" 2>/dev/null) == "${OLDEST_PYTHON_PACKAGES[*]}" ]] && return
  need_micromamba
  echo "Installing Python 3.9 into $OLDEST_PYTHON" >&2
  rm -rf "$OLDEST_PYTHON"
  micromamba create --yes --quiet --prefix "$OLDEST_PYTHON" --override-channels --channel conda-forge python=3.9 pip >&2
  "$OLDEST_PYTHON/bin/python" -I -m pip install --quiet --quiet "${OLDEST_PYTHON_PACKAGES[@]}" >&2
  echo "${OLDEST_PYTHON_PACKAGES[*]}" >"$OLDEST_PYTHON/.specs"
}

debian() {
  local name missing=()
  for name in "${DEBIAN[@]}"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  apt-get update -qq || true # One unreachable third-party source must not stop us.
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# cached DIR SCRIPT [ARG...]: have SCRIPT fill DIR, unless it exists. An interrupted build leaves no DIR.
cached() {
  local dir=$1 script=$2
  [[ -d $dir ]] && { touch "$dir"; return; }
  need_micromamba
  echo "Building $dir" >&2
  rm -rf "$dir.part"
  mkdir "$dir.part"
  "$CLUSTER_DIR/images/$script" "$dir.part" "${@:3}" >&2
  mv "$dir.part" "$dir"
}

mkdir -p "$CACHE"
exec 9>"$CACHE/install.lock"
flock 9

if [[ ${1:-} == --tools ]]; then
  tools
  oldest_python
  unpack_promtool
  exit
fi
((EUID == 0)) || die "The lab needs root. To use another cluster, set AWX_GITOPS_KUBECONFIG."
{ tools; oldest_python; } &
debian
wait $!
unpack_promtool
cached "$(packages_dir)" packages.sh
cached "$(images_dir)" build.sh "$(packages_dir)"
find "$CACHE" -maxdepth 1 \( -name 'images-*' -o -name 'packages-*' \) -mtime +7 -exec rm -rf {} +
