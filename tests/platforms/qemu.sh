#!/bin/sh
# Runs the aarch64 build of vela. With the variables set, it does not start itself again outside qemu.
build=$(dirname "$(realpath "$0")")/../../build
OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 exec qemu-aarch64 -cpu cortex-a72 -L "$build/aarch64" "$build/vela-aarch64" "$@"
