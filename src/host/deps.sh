#!/bin/sh
# deps.sh DEBIAN_PACKAGES CONDA_PACKAGES BREW_PACKAGES; `make deps` calls it from the top of the source.
# shellcheck disable=SC2086 # the lists are meant to split into words
set -eu
debian_packages=$1 conda_packages=$2 brew_packages=$3

has() { command -v "$1" >/dev/null; }

missing_from_debian() {
    for package in $debian_packages; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || printf '%s ' "$package"
    done
}

# By group, since trying sudo on a cluster is reported to its administrators.
may_be_root() { [ "$(id -u)" = 0 ] || id -Gn | grep -qwE 'sudo|admin|wheel'; }

# An activated conda is a shell function, which leaves the program's path in a variable.
conda_program() {
    for program in micromamba "${MAMBA_EXE:-mamba}" "${CONDA_EXE:-conda}"; do
        command -v "$program" && return
    done
}

choose() {
    if [ -L build/conda ]; then
        echo conda
    elif has apt-get && { may_be_root || [ -z "$(missing_from_debian)" ]; }; then
        echo apt
    elif [ "$(uname)" = Darwin ] && has brew; then
        echo brew
    elif conda_program >/dev/null; then
        echo conda
    elif has apt-get; then
        echo apt
    fi
}

with_apt() {
    missing=$(missing_from_debian)
    [ -n "$missing" ] || return 0
    echo "Installing $missing"
    sudo=sudo
    [ "$(id -u)" != 0 ] || sudo=
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

# The link build/conda tells the Makefile to build with this environment.
with_conda() {
    if [ "$(cat "$VELA_CONDA/vela-packages" 2>/dev/null)" != "$conda_packages" ]; then
        program=$(conda_program) || { echo 'There is no micromamba, mamba or conda on the PATH.' >&2 && exit 1; }
        verb=create
        [ ! -d "$VELA_CONDA/conda-meta" ] || verb=install
        echo "Installing $conda_packages in $VELA_CONDA"
        "$program" $verb -y -q -p "$VELA_CONDA" --override-channels -c conda-forge $conda_packages
        echo "$conda_packages" >"$VELA_CONDA/vela-packages"
    fi
    mkdir -p build
    ln -sfn "$(cd "$VELA_CONDA" && pwd)" build/conda
}

with_brew() {
    for package in $brew_packages; do
        brew list --versions "$package" >/dev/null || brew install "$package"
    done
}

case ${DEPS:-$(choose)} in
apt) rm -f build/conda && with_apt ;;
brew) rm -f build/conda && with_brew ;;
conda) with_conda ;;
'') echo "Install micromamba and run this again, or install what Debian calls: $debian_packages" ;;
*) echo "DEPS must be apt, conda or brew, not $DEPS" >&2 && exit 1 ;;
esac
