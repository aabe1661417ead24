#!/bin/sh
# Unpacks the distribution's sources of the C libraries into the given folder, for the builds that
# link them in. apt checks their signatures, and the system's own package lists stay as they are.
set -eu

[ ! -d "$1" ] || exit 0
draft=$1.part
rm -rf "$draft"
mkdir -p "$draft/apt/lists/partial" "$draft/apt/none"
state=$(realpath "$draft/apt")

echo "Fetching the sources of zlib, zstd, bzip2 and Fathom" >&2
# shellcheck disable=SC2016 # apt fills these in.
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
  grep -E '/(debian|ubuntu)[a-z-]*/? [a-z-]+ (main|universe)$' | sort -u >"$state/sources.list"
apt() {
  apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/none" \
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" "$@" >&2
}
apt update
for package in zlib libzstd bzip2 fathom; do
  (cd "$state" && apt source "$package") || {
    echo "The mirror lacks the latest update of $package; taking the point release's version" >&2
    (cd "$state" && apt source "$package/$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)")
  }
  mv "$state/$package"-*/ "$draft/$package"
done
rm -rf "$state"
mv "$draft" "$1"
