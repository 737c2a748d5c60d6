# Tests of devices whose kernels work in pinned memory.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# From here on, the test has the default.
need_unified_memory() {
    unset AVGPU_UNIFIED
    must_filter 64x48 hflip_gpu >/dev/null
    grep -q 'has unified memory' "$log" || skip "the device has no unified memory"
}

# A lone twin takes no device memory, and its frames count all the same.
unified_totals() {
    set -- -nostdin -f lavfi -i testsrc2=s=66x34:d=0.2
    run_for_reference -v error "$@" -vf hflip_gpu -f framecrc - >"$scratch/want"
    run_twins "$@" -vf hflip_gpu -f framecrc - >"$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "unified memory gives other frames"
    expect "$log" ' uploads=5 downloads=5 .* device_peak=0 '

    # Only the frames between two twins lie in the device's own memory.
    run_twins "$@" -vf hflip_gpu,vflip_gpu -f null -
    expect "$log" ' uploads=5 downloads=5 .* device_peak=[1-9]'

    with AVGPU_UNIFIED=0 run_twins "$@" -vf hflip_gpu -f null -
    expect "$log" ' uploads=5 downloads=5 .* device_peak=[1-9]'
    with AVGPU_UNIFIED=yes must_refuse hflip_gpu 'AVGPU_UNIFIED.* must be 0 or 1'
}
