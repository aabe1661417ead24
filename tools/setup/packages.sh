#!/bin/sh
# Installs the missing system packages of the given groups, on Debian and Ubuntu. Never CUDA.
set -eu

# Debian 12's usual Boost is too old.
boost_packages() {
  if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then release=1.81; else release=; fi
  echo "libboost$release-dev libboost-url$release-dev"
}

packages_of() {
  case $1 in
    build) echo g++ cmake ninja-build zlib1g-dev libzstd-dev libbz2-dev libspdlog-dev libcxxopts-dev \
      nlohmann-json3-dev libfathom-dev "$(boost_packages)" ;;
    package) echo dpkg-dev file ;;
    windows) echo g++-mingw-w64-x86-64-posix ;;
    arm64) echo g++-aarch64-linux-gnu ;;
    wine) echo wine wine64 ;;
    test) echo libgtest-dev python3-venv qemu-user ;;
    # ESLint needs the last three to print its report, but its package only recommends them.
    lint) echo git clang-format-14 clang-tidy-14 shellcheck node-typescript eslint \
      node-chalk node-strip-ansi node-text-table ;;
    mpi) echo libopenmpi-dev openmpi-bin ;;
    browser) echo chromium ;;
    train) echo python3-torch ;;
    *) echo "$0: '$1' is not a group in docs/building.md" >&2 && return 2 ;;
  esac
}

wanted=
for group in "$@"; do wanted="$wanted $(packages_of "$group")"; done

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
  echo "This system has no apt. If a step fails, install its equivalents of:$wanted" >&2
  exit 0
fi

missing=
for package in $wanted; do
  dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
    grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" -ne 0 ]; then
  as_root=sudo
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get install$missing" >&2
    exit 1
  fi
fi

echo "Installing system packages:$missing" >&2
apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120"
# One broken third-party source should not stop the installation.
$apt update >&2 || echo "Some package lists could not be updated; going on." >&2
# The build can do without Fathom.
apt-cache show libfathom-dev >/dev/null 2>&1 || missing=$(echo "$missing" | sed 's/ libfathom-dev//')
# shellcheck disable=SC2086 # One word for each package.
$apt install --yes --no-install-recommends $missing >&2
