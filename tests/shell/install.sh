#!/bin/sh
# Builds and installs the committed tree twice: from the tarball given with gcc, and from a git clone with clang.
# Each copy must then work without its source, for an ordinary user, from another directory.
set -eu
tarball=$(realpath "$1")
repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
mkdir -m 777 "$work/elsewhere"
unset MAKEFLAGS VARIANT VELA_DATA VELA_BLIND XDG_CACHE_HOME XDG_STATE_HOME LUA_PATH
export VELA_OFFLINE=1

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

as_user() (
    cd "$work/elsewhere"
    [ "$(id -u)" != 0 ] || set -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
    HOME=$PWD "$@"
)

# build SOURCE COMPILER MAKE_ARGUMENTS...
build() (
    cd "$1"
    compiler=$2
    shift 2
    umask 077 # must not reach the installed files
    make -s -j"$(nproc)" CC="$compiler" CFLAGS="-O2 -Werror" install "$@"
)

# try PREFIX EXAMPLES...
try() {
    prefix=$1
    shift
    as_user "$prefix/bin/vela" -e 'help "sample"' | grep -q chains || fail "no help under $prefix"
    as_user "$prefix/bin/vela" -e 'help "tutorial"' | grep -q corner || fail "no manual under $prefix"
    as_user test -r "$prefix/share/man/man1/vela.1" || fail "no man page under $prefix"
    as_user grep -q 'function vela.model' "$prefix/lib/vela/stubs/vela.lua" || fail "no stub under $prefix"
    for example in "$@"; do
        echo "running $example"
        as_user "$prefix/bin/vela" --simulated --quiet "$example" >"$work/output"
        grep -q SIMULATED "$work/output" || fail "$example printed no result"
    done
}

echo "== the tarball, with gcc, staged in DESTDIR and then moved"
mkdir "$work/unpacked"
tar -xzf "$tarball" -C "$work/unpacked" --strip-components=1
build "$work/unpacked" gcc DESTDIR="$work/stage" PREFIX=/opt/vela
mv "$work/stage/opt/vela" "$work/moved"
rm -rf "$work/unpacked" "$work/stage"
try "$work/moved" "$work/moved"/lib/vela/examples/*.lua

echo "== a clone, with clang, installed twice"
spaced="$work/my programs"
git clone -q "file://$repository" "$work/clone"
build "$work/clone" clang PREFIX="$spaced"
build "$work/clone" clang PREFIX="$spaced"
mkdir -p "$work/taken/bin"
echo other >"$work/taken/bin/vela"
if build "$work/clone" clang PREFIX="$work/taken" 2>/dev/null; then fail "another program was overwritten"; fi
rm -rf "$work/clone"
try "$spaced" "$spaced/lib/vela/examples/ladder/H0.lua"

echo "== uninstalling"
echo mine >"$spaced/lib/vela/examples/mine.lua"
make -s uninstall PREFIX="$spaced"
[ "$(find "$spaced" ! -type d)" = "$spaced/lib/vela/examples/mine.lua" ] || fail "wrong files left under $spaced"
make -s uninstall PREFIX="$work/moved"
[ ! -e "$work/moved/lib/vela" ] || fail "lib/vela was left under $work/moved"
echo "Installing works."
