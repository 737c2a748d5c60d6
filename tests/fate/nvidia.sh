# Tests of CUDA frames and of hardware decoding, which only a real GPU of NVIDIA's can run.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh, lib.sh and hardware.sh

CUDA_FRAMES='-hwaccel cuda -hwaccel_output_format cuda'
SHRINK=scale_gpu=426:-2:$BITEXACT

# make_clip FORMAT OPTION...: 50 frames in $clip.
make_clip() {
    clip=$scratch/clip.mp4 format=$1
    shift
    $target_exec ./ffmpeg -nostdin -y -v error -f lavfi -i "testsrc2=s=640x360:d=2,format=$format" "$@" "$clip" ||
        fail "cannot encode a clip"
}

make_interlaced_clip() { make_clip yuv420p -vf setfield=tff -c:v libx264 -flags +ildct+ilme; }

# decode FILE OPTIONS GRAPH [OUTPUT-OPTION...]
decode() {
    result=$1 options=$2 graph=$3
    shift 3
    # shellcheck disable=SC2086  # a list of options
    timeout -s KILL 30 $target_exec ./ffmpeg -nostdin -v verbose $options -i "$clip" -vf "$graph" "$@" \
        -f framecrc - >"$scratch/$result" 2>"$log" || fail "$options with $graph failed: $(tail -n 40 "$log")"
}

# like_cpu OPTIONS GRAPH CPU-GRAPH TOTALS
like_cpu() {
    decode want '-cpuflags 0' "$3"
    decode got "$1" "$2"
    must_equal "$scratch/got" "$scratch/want" "$2 with $1 differs from $3"
    expect "$log" " $4 .*runs=[1-9]"
    expect_no "$log" 'through the host'
}

nvidia_cuda_in() {
    make_interlaced_clip
    like_cpu "$CUDA_FRAMES" "bwdif_gpu,$SHRINK" "bwdif,$(without_twins "$SHRINK")" 'uploads=0 downloads=100'
    expect "$log" "$AVGPU_DEVICE/[0-9]+ .* uploads="
    like_cpu "$CUDA_FRAMES" crop=600:300:6:4,negate,hflip_gpu crop=600:300:6:4,negate,hflip 'uploads=50 downloads=100'
    with AVGPU_FILTERS=all like_cpu "$CUDA_FRAMES" yadif,hflip yadif,hflip 'uploads=0 downloads=50'
}

# The device opens while CUDA starts, and then serves CUDA's frames.
nvidia_one_context() {
    make_interlaced_clip
    like_cpu '-hwaccel cuda' bwdif_gpu bwdif 'uploads=0 downloads=100'
    [ "$(grep -c ' uploads=' "$log")" = 1 ] || fail "several contexts were opened: $(grep ' uploads=' "$log")"
}

nvidia_cuda_out() {
    make_interlaced_clip
    on_cpu="bwdif,$(without_twins "$SHRINK"),format=yuv420p,scale=$BITEXACT,format=nv12"
    like_cpu "$CUDA_FRAMES" "bwdif_gpu,$SHRINK,hwdownload,format=nv12" "$on_cpu" "$NO_TRANSFERS"
    like_cpu "$CUDA_FRAMES" "bwdif_gpu,$SHRINK,transpose_cuda=clock,hwdownload,format=nv12" \
        "$on_cpu,transpose=clock" "$NO_TRANSFERS"
    like_cpu '-init_hw_device cuda' hflip_gpu,hwupload,hwdownload,format=yuv420p hflip 'uploads=50 downloads=0'
    like_cpu '' hflip_gpu,hwupload_cuda,hwdownload,format=yuv420p hflip 'uploads=50 downloads=0'
    like_cpu '-init_hw_device cuda' hflip_gpu,transpose_cuda=clock,hwdownload,format=yuv420p \
        hflip,transpose=clock 'uploads=50 downloads=0'

    make_clip yuv420p10 -c:v libx265 -x265-params log-level=error
    like_cpu "$CUDA_FRAMES" "$SHRINK:format=nv12,hwdownload,format=nv12" \
        "scale=$BITEXACT,format=p010,$(without_twins "$SHRINK"),format=nv12" "$NO_TRANSFERS"
}

# like_no_switch OPTIONS GRAPH TOTALS [OUTPUT-OPTION...]
like_no_switch() {
    hwaccel=$1 filters=$2 totals=$3
    shift 3
    flags=bicubic+accurate_rnd+bitexact
    decode want "-cpuflags 0 $hwaccel" "$filters" -sws_flags $flags "$@"
    decode got "-gpu_filters all $hwaccel" "$filters" -sws_flags $flags "$@"
    must_equal "$scratch/got" "$scratch/want" "the switch changes $filters with $hwaccel"
    expect "$log" " $totals .*runs=[1-9]"
}

# Without -hwaccel_output_format, frames stay on the device if a twin takes them.
nvidia_decoders() {
    make_interlaced_clip
    for api in cuda vulkan; do
        like_no_switch "-hwaccel $api" fps=20,bwdif,scale=426:-2 'uploads=0 downloads=80'
        like_no_switch "-hwaccel $api -stream_loop 1" bwdif 'uploads=0 downloads=200'
        like_no_switch "-hwaccel $api" dilation,hflip 'uploads=50 downloads=100'
    done
}

nvidia_rotation() {
    make_clip yuv420p -c:v libx264
    $target_exec ./ffmpeg -nostdin -v error -display_rotation 90 -i "$clip" -c copy "$scratch/phone.mp4" ||
        fail "cannot rotate the clip"
    clip=$scratch/phone.mp4
    for api in cuda vulkan; do
        like_no_switch "-hwaccel $api" scale=180:-2 'uploads=0 downloads=50'
        expect "$scratch/got" '^#dimensions 0: 180x320'
    done
}

nvidia_vulkan_decoding() {
    make_interlaced_clip
    like_cpu '-hwaccel vulkan -hwaccel_output_format vulkan' "bwdif_gpu,$SHRINK" \
        "bwdif,$(without_twins "$SHRINK")" 'uploads=0 downloads=100'
}
