# Helpers for the build scripts.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh

say() { printf '%s\n' "$*" >&2; }
die() { say "error: $*" && exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# write_if_changed FILE: stores standard input, keeping the time stamp of equal content.
write_if_changed() {
    cat >"$1.new"
    if cmp -s "$1.new" "$1"; then rm "$1.new"; else mv "$1.new" "$1"; fi
}
