#!/bin/sh
# conda.sh TARBALL [SPECS]: the README's two commands, as a user on a cluster would run them. There is no root, apt,
# compiler, pkg-config or gnuplot, but there is micromamba. Only busted is the system's, as conda-forge lacks it.
set -eu
tarball=$(realpath "$1")
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin" "$work/vela"
tar -xzf "$tarball" -C "$work/vela" --strip-components=1
ln -s /usr/bin/* "$work/bin"
ln -sf "$(command -v micromamba)" "$work/bin"
(cd "$work/bin" && rm -f apt* dpkg* sudo cc gcc* clang* ld ld.* as pkg-config pkgconf gnuplot*)
if [ -n "${VELA_DATA:-}" ]; then
    cp -RL "$VELA_DATA" "$work/data"
    chmod -R u+w "$work/data"
    export VELA_DATA="$work/data"
fi
unset MAKEFLAGS VARIANT XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME MAMBA_ROOT_PREFIX VELA_CONDA

as_user() {
    set -- env HOME="$work" PATH="$work/bin" "$@"
    [ "$(id -u)" != 0 ] || set -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
    "$@"
}

[ "$(id -u)" != 0 ] || chown -hR 65534:65534 "$work"
cd "$work/vela"
as_user make -s -j"$(nproc)" deps run
as_user make -s deps test SPECS="$*"

if ldd build/vela | grep -E 'lua|gsl|blas|lapack|readline|jansson|libmd|fitsio|zip' | grep -v "=> $work/"; then
    echo "FAILED: these libraries are not conda's" >&2
    exit 1
fi
as_user make -s install PREFIX="$work/installed"
cd "$work"
rm -rf vela
as_user installed/bin/vela --simulated --quiet --out plots installed/lib/vela/examples/model_a.lua >/dev/null
ls plots/*.png
echo "Building with conda works."
