# Tests of the table of traits of FFmpeg's filters.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of lib.sh and fate-run.sh

# traits_check TEST: runs in the scratch folder, because filters read and write files there.
traits_check() {
    program=$PWD/tests/gpu/api/traits
    cd "$scratch" || exit
    $target_exec "$program" "$1"
}
