#!/usr/bin/env bash
# The build learns its commit in a clone and in each kind of archive, and never takes another repository's.
# Usage: commit.sh TOOLS/COMMIT.SH
set -euo pipefail
command -v git >/dev/null || exit 77

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{tools,archived,packed,copied}
# This source may itself come from an archive, and so be stamped.
# shellcheck disable=SC2016
sed 's/^stamp=.*/stamp='\''$Format:%H$'\''/' "$1" >"$scratch/tools/commit.sh"
chmod +x "$scratch/tools/commit.sh"
cd "$scratch"
echo 'tools/commit.sh export-subst' >.gitattributes

export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
git init --quiet
git add .
git commit --quiet --message first
git tag --annotate v1 --message release
commit=$(git rev-parse --short=12 HEAD)

git archive HEAD | tar -C archived -x
cp -r tools packed
cp -r tools copied
MESON_PROJECT_SOURCE_ROOT=. MESON_PROJECT_DIST_ROOT=packed tools/commit.sh --stamp

expect() {
    local found
    found=$("$1/tools/commit.sh" || echo unknown)
    [[ $found == "$2" ]] || { echo "$1 gave $found, not $2"; exit 1; }
}

expect . "$commit"
echo '# An edit.' >>.gitattributes
expect . "$commit-dirty"
git commit --quiet --all --message second
expect archived "$commit"
expect packed "$commit"
expect copied unknown
