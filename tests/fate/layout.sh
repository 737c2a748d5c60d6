# Whole commands with hstack_gpu, vstack_gpu and xstack_gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# stacks_alike GRAPH OPTION...: the twins give the originals' frames, by name and through the switch.
stacks_alike() {
    graph=$1
    shift
    set -- -nostdin "$@" -fps_mode passthrough -f framecrc
    run_for_reference -v error -filter_complex_threads 1 "$@" -filter_complex "$graph" - >"$scratch/wanted"
    run_twins -gpu_filters all "$@" -filter_complex "$(echo "$graph" | sed 's/_gpu//g')" - >"$scratch/got"
    must_equal "$scratch/got" "$scratch/wanted" "the switch changes $graph"
    run_twins "$@" -filter_complex "$graph" - >"$scratch/got"
    must_equal "$scratch/got" "$scratch/wanted" "other frames than the originals': $graph"
}

# The inputs differ in length, rate and start.
layout_inputs() {
    set -- -f lavfi -i testsrc2=s=64x48:r=25:d=0.4 -f lavfi -i testsrc2=s=64x48:r=10:d=1,vflip \
        -itsoffset 0.1 -f lavfi -i testsrc2=s=64x48:r=30000/1001:d=0.6,hflip
    for graph in hstack_gpu=3 vstack_gpu=3:shortest=1 'xstack_gpu=3:0_0|w0_9|31_h0:fill=teal'; do
        stacks_alike "[0][1][2]$graph" "$@"
    done
}

# A frame that is shown again, or in two places, is uploaded once.
layout_transfers() {
    stacks_alike 'testsrc2=s=64x48:d=0.4,split[a][b];[a]hflip_gpu[a];color=red:s=64x48:d=0.04,split[c][d];
        [a][b]hstack_gpu[top];[c][d]hstack_gpu[bottom];[top][bottom]vstack_gpu'
    expect "$log" ' uploads=11 downloads=10 '
}

# Of a frame that has grown, the top left is taken.
layout_growth() {
    stacks_alike "testsrc2=s=64x48:d=0.2,split[a][b];[b]scale_gpu=40+6*n:48+2*n:eval=frame:flags=bicubic[b];
        [b][a]hstack_gpu"
}

# The buffers that xstack gets have held white pictures of the same size before.
layout_gaps() {
    run_twins -nostdin -filter_complex 'color=white:s=64x64:d=0.8,format=gray,hflip_gpu,vflip_gpu,
        crop_gpu=32:32,split,xstack_gpu=2:0_0|w0_h0' -f rawvideo - >"$scratch/got"
    tr -d '\000' <"$scratch/got" >"$scratch/painted"
    [ $(($(wc -c <"$scratch/got"))) = $((20 * 64 * 64)) ] || fail "not 20 frames"
    [ $(($(wc -c <"$scratch/painted"))) = $((20 * 2 * 32 * 32)) ] || fail "the gaps are not zeros"
}

# Chroma of 63 and 65 samples takes 65 where there are 64. A third input gives the original room.
layout_overrun() {
    inputs='testsrc2=s=128x128:d=0.08,split=3[a][b][c];[a]crop=63:63:exact=1[a];[b]crop=65:65:exact=1[b]'
    run_for_reference -nostdin -v error -filter_complex_threads 1 -filter_complex \
        "$inputs;[a][b][c]xstack=3:0_0|63_63|128_128:fill=red,crop=128:128:0:0" -f framecrc - >"$scratch/wanted"
    run_twins -nostdin -filter_complex "$inputs;[c]nullsink;[a][b]xstack_gpu=2:0_0|63_63:fill=red" \
        -f framecrc - >"$scratch/got"
    must_equal "$scratch/got" "$scratch/wanted" "chroma is not cut off at the edge"
}

# stack_is_refused FILTER MESSAGE
stack_is_refused() {
    if $target_exec ./ffmpeg -nostdin -v error -filter_complex \
        "testsrc2=s=64x48:d=0.04[a];testsrc2=s=32x32:d=0.04[b];[a][b]$1" -f null - 2>"$log"; then
        fail "$1 is accepted"
    fi
    expect "$log" "$2"
}

layout_refusals() {
    stack_is_refused hstack_gpu 'Input 1 height 32 does not match input 0 height 48'
    stack_is_refused vstack_gpu 'Input 1 width 32 does not match input 0 width 64'
    stack_is_refused 'xstack_gpu=layout=0_0|w0_0:grid=2x1' 'Both layout and grid were specified'
}
