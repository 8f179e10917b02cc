# shellcheck shell=bash
# Make images without a container engine. $OUT becomes an unpacked `docker save` archive.

# layer NAME DIR
layer() {
  tar --numeric-owner --sort=name -C "$2" -cf "$OUT/$1.tar" .
  openssl dgst -sha256 -r "$OUT/$1.tar" | cut -d' ' -f1 >"$OUT/$1.sha256"
}

# image NAME:TAG CONFIG_JSON LAYER...
image() {
  local name=$1 settings=$2 config=${1//[\/:]/_}.json each
  shift 2
  for each; do cat "$OUT/$each.sha256"; done |
    jq -Rn --argjson settings "$settings" --arg architecture "$(dpkg --print-architecture)" '{
      $architecture, os: "linux", rootfs: {type: "layers", diff_ids: [inputs | "sha256:" + .]},
      config: ($settings | .Env += ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"])
    }' >"$OUT/$config"
  [[ -e $OUT/manifest.json ]] || echo '[]' >"$OUT/manifest.json"
  jq --arg name "$name" --arg config "$config" \
    '. + [{Config: $config, RepoTags: [$name], Layers: [$ARGS.positional[] + ".tar"]}]' \
    --args "$@" <"$OUT/manifest.json" >"$OUT/manifest.new"
  mv "$OUT/manifest.new" "$OUT/manifest.json"
}

# debian_root DIR PACKAGE...: unpack packages without running their scripts, which takes a fifth of the
# time, and then do the few things that those scripts were needed for.
debian_root() {
  local root=$1 IFS=,
  shift
  # shellcheck disable=SC2016
  mmdebstrap --quiet --variant=extract \
    --setup-hook='for d in bin sbin lib lib64; do mkdir -p "$1/usr/$d"; ln -s "usr/$d" "$1/$d"; done' \
    --include="base-files,bash,dash,coreutils,sed,grep,mawk,findutils,diffutils,tar,gzip,hostname" \
    --include="util-linux,procps,libc-bin,locales,tzdata,netbase,openssl,ca-certificates,$*" bookworm "$root"
  (
    cd "$root" || exit
    printf '%s\n' root:x:0:0::/root:/bin/bash nobody:x:65534:65534::/:/bin/false >etc/passwd
    printf '%s\n' root:x:0: nogroup:x:65534: >etc/group
    printf '%s\n' 'passwd: files' 'group: files' 'hosts: files dns' >etc/nsswitch.conf
    rmdir var/run
    ln -s ../run var/run
    ln -sf mawk usr/bin/awk
    ln -sf bash usr/bin/sh # As on CentOS.
    cat usr/share/ca-certificates/mozilla/*.crt >etc/ssl/certs/ca-certificates.crt
    mkdir -p usr/lib/locale
    chroot . localedef -f UTF-8 -i en_US en_US.UTF-8
    # PostgreSQL's JIT compiler is a third of the size, and the server does without it.
    rm -rf usr/share/{doc,man,info,locale,i18n} usr/lib/*/lib{LLVM,z3}* usr/lib/postgresql/*/lib/{bitcode,llvmjit*}
    chroot . ldconfig
    chroot . python3 -m compileall -q -j0 /usr/lib/python3.11
  )
}

# carve ROOT DIR GLOB...: move files out of ROOT into the layer folder DIR.
carve() (
  local to=$2 pattern path
  cd "$1" || exit
  for pattern in "${@:3}"; do
    for path in $pattern; do
      mkdir -p "$to/$(dirname "$path")"
      mv "$path" "$to/$path"
    done
  done
)
