#!/bin/sh
# Checks that each source compiles by itself, as a unity build would hide a missing include. No code
# is generated, which is most of the work. The arguments go to CMake.
set -eu
cd "$(dirname "$0")/.."

jobs=$(getconf _NPROCESSORS_ONLN)
cmake -S . -B build-alone -G Ninja "$@" >/dev/null
cd build-alone
ninja -t targets all | grep -o '^.*\.gch' | xargs ninja -j "$jobs"
# Those without a precompiled header are compiled in the same way by a unity build.
ninja -t commands | grep 'cmake_pch\.hxx .*\.o -c ' >compilations
sed 's/$/ -fsyntax-only/' compilations | xargs -d '\n' -n 1 -P "$jobs" sh -c
echo "$(wc -l <compilations) sources compile by themselves."
