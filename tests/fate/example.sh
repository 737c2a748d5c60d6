# Tests of the manual's example programs.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

on_cpu() { $target_exec ./ffmpeg -nostdin -v error -cpuflags 0 -filter_threads 1 "$@"; }

example_filter_file() {
    CHAIN=$(comparable "$CHAIN")
    on_cpu -f lavfi -i testsrc2=s=320x240:d=1 -vf "$WEAVE" -c:v rawvideo "$scratch/in.nut" || return
    run doc/gpu/examples/filter_file "$scratch/in.nut" "$CHAIN" "$scratch/out.y4m" >"$log" || return
    expect "$log" 'Wrote 24 frames, with up to [1-9][0-9]* held'

    graph=$(echo "$CHAIN" | sed 's/_gpu//g; s/lanczos/&+accurate_rnd+bitexact/')
    on_cpu -i "$scratch/in.nut" -vf "$graph" -fps_mode passthrough -f rawvideo "$scratch/want" || return
    on_cpu -i "$scratch/out.y4m" -f rawvideo - | cmp - "$scratch/want" >&2 || return

    run doc/gpu/examples/filter_file "$scratch/in.nut" "$CHAIN" "$scratch/out.ts" >"$log" || return
    [ "$(on_cpu -i "$scratch/out.ts" -f framecrc - | grep -c '^0,')" = 24 ] || fail "frames were lost"

    run doc/gpu/examples/filter_file "$scratch/none" "$CHAIN" "$scratch/out.ts" 2>"$log" && fail "no error"
    expect "$log" 'Cannot open the input: No such file'
}

example_own_kernel() {
    need_compiler
    run doc/gpu/examples/own_kernel >"$scratch/got.pgm" || return
    {
        printf 'P5\n300 200\n255\n'
        on_cpu -f lavfi -i "color=s=300x200,format=gray,geq='255-floor((X+Y)/2)'" -frames:v 1 -f rawvideo -
    } | cmp - "$scratch/got.pgm" >&2
}

example_own_device() {
    need_hardware
    run doc/gpu/examples/own_device >"$log" && expect "$log" '^5 frames on opencl/adopted '
}
