#!/bin/sh
# Prints the commit of this source tree. With --stamp, writes it into the copy that `meson dist` is packing.
set -eu

root=$(dirname "$0")/..
# In an archive this is the commit: `git archive` fills it in, and so does --stamp.
# shellcheck disable=SC2016
stamp='$Format:%H$'

if [ "${1-}" = --stamp ]; then
    sed -i "s/^stamp=.*/stamp=$(git -C "$MESON_PROJECT_SOURCE_ROOT" rev-parse HEAD)/" \
        "$MESON_PROJECT_DIST_ROOT/tools/commit.sh"
elif [ "${stamp#?Format}" = "$stamp" ]; then
    printf '%.12s\n' "$stamp"
else
    # Without the first test, a copy inside some other repository would take that one's commit.
    [ -e "$root/.git" ] && git -C "$root" describe --always --dirty --abbrev=12 --exclude='*'
fi
