# Tests that run whole commands with the twins for noise and sharpness.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# grainy SIZE FRAMES: prints a source with noise in all planes.
grainy() {
    echo "testsrc2=s=$1,trim=end_frame=$2,format=yuv420p,noise=alls=12:allf=t"
}

# like_originals GRAPH [GRAPH]: the first must give what the originals give in the second, which is
# the same by default. Leaves the log in $log.
like_originals() {
    flags='sws_flags=bicubic+accurate_rnd+bitexact'
    run_for_reference -nostdin -v error -filter_complex_threads 1 -filter_complex "$flags;${2:-$1}" \
        -noautoscale -f framecrc - >"$scratch/wanted"
    # The vector code of noise gives other bytes than its C code.
    run_twins -nostdin -cpuflags 0 -filter_complex "$flags;$1" -noautoscale -f framecrc - >"$scratch/got"
    expect "$scratch/got" '^0,'
    must_equal "$scratch/got" "$scratch/wanted" "other frames than with the originals: $1"
}

# must_have_split RUNS: there were more runs than that. A real GPU is given more work at once.
must_have_split() {
    runs=$(sed -n 's/.* runs=\([0-9]*\) .*/\1/p' "$log")
    if grep -q -i -E 'llvmpipe|pthread|cpu-' "$log" && [ "$runs" -le "$1" ]; then
        fail "the work was not split: $runs runs"
    fi
}

noise_chain() {
    like_originals "$(grainy 200x120 4),hqdn3d_gpu,nlmeans_gpu=4,deband_gpu,cas_gpu=0.5,boxblur_gpu"
    expect "$log" ' uploads=4 downloads=4 '
}

# Chroma in pairs is blurred as it is in planes of its own.
noise_boxblur_pairs() {
    for formats in nv12:yuv420p nv42:yuv444p p216le:yuv422p16le; do
        paired=format=${formats%:*}
        planar=format=${formats#*:}
        source="$(grainy 262x46 1),scale,$planar"
        for blur in boxblur_gpu boxblur_gpu=3:1:11:3; do
            like_originals "$source,scale,$paired,$blur" "$source,$blur,scale,$paired"
        done
    done
}

noise_boxblur_large() {
    like_originals "$(grainy 2560x1440 1),boxblur_gpu=719:1:200:1"
    must_have_split 2
    like_originals "$(grainy 16x16 1),boxblur_gpu=1:1000"

    must_refuse boxblur_gpu=1:1001 'alpha_power must be at most 1000'
    must_refuse boxblur_gpu=24 'Invalid luma_param radius value 24'
    # The switch keeps the original.
    must_filter 64x48 boxblur=1:1001 -gpu_filters all -frames:v 1 >/dev/null
    expect_no "$log" ' runs=[1-9]'
}

noise_deband_refusals() {
    source=$(grainy 64x48 3)
    like_originals "$source,sendcmd=c='0.04 deband_gpu coupling 1',deband_gpu" "$source,deband_gpu"
    expect "$log" 'coupling needs planes of one size, which yuv420p does not have'

    must_refuse scale=65538:2,deband_gpu=r=65536 'At 65538x2, range must be from -65535 to 65535'
    like_originals "$(grainy 64x48 1),scale=65538:2,deband_gpu=0.5:r=65535:d=0"
}

noise_hqdn3d_sizes() {
    # It starts afresh at each new size, and the filter after it sees that size.
    resize="scale=w='64-16*mod(floor(n/2),2)':h=48:eval=frame"
    like_originals "$(grainy 64x48 6),$resize,hqdn3d_gpu=9,scale=40:30"

    like_originals "$(grainy 64x48 1),scale=4:200000,hqdn3d_gpu"
    like_originals "$(grainy 64x48 1),scale=200000:2,hqdn3d_gpu"
    must_refuse scale=200002:2,hqdn3d_gpu '200002x2 is too large: the limit is 200000 either way'
}

noise_nlmeans_large() {
    like_originals "$(grainy 400x240 1),nlmeans_gpu=3"
    must_have_split 4
    # These take several runs for each tile, on every device.
    like_originals "$(grainy 130x20 1),format=gray,nlmeans_gpu=8:p=3:r=61"
    like_originals "$(grainy 26x16 1),format=gray,nlmeans_gpu=30:p=99:r=99"
}
