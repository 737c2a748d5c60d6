# Helpers for the build scripts.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh

# In a packager's tree, this folder holds the files that are otherwise read from the checkout.
# It cannot be named avgpu, because a build inside the tree puts the program there.
# shellcheck disable=SC2034  # for configure and graft
SUPPORT_FOLDER=avgpu-files

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "error: $*"
    exit 1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# write_if_changed FILE: stores standard input. Equal content keeps its time stamp, so that make
# has nothing to redo.
write_if_changed() {
    cat >"$1.new"
    if cmp -s "$1.new" "$1"; then
        rm "$1.new"
    else
        mv "$1.new" "$1"
    fi
}
