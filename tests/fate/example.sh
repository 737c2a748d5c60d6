# Tests of the manual's example programs.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

examples=doc/gpu/examples

on_cpu() {
    $target_exec ./ffmpeg -nostdin -v error -y -cpuflags 0 -filter_threads 1 "$@" || fail "ffmpeg failed: $*"
}

example_filter_file() {
    twins=$(comparable "$CHAIN")
    originals=$(echo "$twins" | sed 's/_gpu//g; s/lanczos/&+accurate_rnd+bitexact/')
    on_cpu -f lavfi -i testsrc2=s=320x240:d=1 -vf "$WEAVE" -c:v rawvideo "$scratch/in.nut"
    on_cpu -i "$scratch/in.nut" -vf "$originals" -fps_mode passthrough -f rawvideo "$scratch/want"
    rm -f "$scratch/out.y4m" "$scratch/out.ts"

    run "$examples/filter_file" "$scratch/in.nut" "$twins" "$scratch/out.y4m" >"$log" || fail "filter_file failed"
    expect "$log" 'Wrote 24 frames, with up to [1-9][0-9]* held'
    on_cpu -i "$scratch/out.y4m" -f rawvideo "$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "filter_file wrote other frames"

    run "$examples/filter_file" "$scratch/in.nut" "$twins" "$scratch/out.ts" >"$log" || fail "filter_file failed"
    on_cpu -i "$scratch/out.ts" -f framecrc "$scratch/got"
    [ "$(grep -c '^0,' "$scratch/got")" = 24 ] || fail "frames were lost"

    if run "$examples/filter_file" "$scratch/none" "$twins" "$scratch/out.ts" 2>"$log"; then
        fail "a missing input was accepted"
    fi
    expect "$log" 'Cannot open the input: No such file'
}

example_own_kernel() {
    need_compiler
    run "$examples/own_kernel" >"$scratch/got.pgm" || fail "own_kernel failed"
    printf 'P5\n300 200\n255\n' >"$scratch/want.pgm"
    on_cpu -f lavfi -i "color=s=300x200,format=gray,geq='255-floor((X+Y)/2)'" -frames:v 1 -f rawvideo - >>"$scratch/want.pgm"
    must_equal "$scratch/got.pgm" "$scratch/want.pgm" "own_kernel wrote another picture"
}

example_own_device() {
    need_hardware
    run "$examples/own_device" >"$log" || fail "own_device failed"
    expect "$log" '^5 frames on opencl/adopted '
}
