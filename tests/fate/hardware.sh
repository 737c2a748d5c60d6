# Tests of twins on Vulkan and OpenCL frames.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

BITEXACT=flags=bicubic+accurate_rnd+bitexact

# Sets hardware to the options that give ffmpeg a device of this test's API.
need_hardware() {
    hardware="-init_hw_device $AVGPU_DEVICE=gpu$([ "$AVGPU_DEVICE" = vulkan ] || echo :0.0) -filter_hw_device gpu"
    # shellcheck disable=SC2086  # a list of options
    filter_pattern 64x48 null $hardware >/dev/null || skip "FFmpeg cannot open a device by itself"
}

# as_on_cpu SIZE FORMAT GRAPH CPU-GRAPH TOTALS [OPTION...]
as_on_cpu() {
    size=$1 before="scale=$BITEXACT,format=$2" twins=$(comparable "$3") originals=$(comparable "$4") totals=$5 && shift 5
    # PoCL has no images of two components, so FFmpeg cannot give it every format.
    # shellcheck disable=SC2086
    filter_pattern "$size" "$before,hwupload,hwdownload,format=${before##*=}" $hardware -noauto_conversion_filters >/dev/null ||
        case $AVGPU_DEVICE:${before##*=} in opencl:nv* | opencl:*10) return 0 ;; *) fail "$(cat "$log")" ;; esac
    must_filter "$size" "$before,$originals" -cpuflags 0 -filter_threads 1 "$@" >"$scratch/want"
    # shellcheck disable=SC2086
    must_filter "$size" "$before,$twins" $hardware "$@" >"$scratch/got"
    cmp -s "$scratch/got" "$scratch/want" || fail "$twins on $before differs from $originals"
    expect "$log" "$AVGPU_DEVICE/adopted .* $totals .*runs=[1-9]"
}

# round_trip SIZE FORMAT PLANAR-FORMAT TWINS
round_trip() {
    as_on_cpu "$1" "$2" "hwupload,$4,hwdownload,format=$2" \
        "scale=$BITEXACT,format=$3,$(echo "$4" | sed 's/_gpu//g'),scale=$BITEXACT,format=$2" 'uploads=0 downloads=0'
}

hardware_round_trips() {
    need_hardware
    for twin in yadif_gpu=1 w3fdif_gpu "scale_gpu=90:50:$BITEXACT" unsharp_gpu avgblur_gpu=2 gblur_gpu sobel_gpu \
        crop_gpu=50:30:2*n pad_gpu=240:90:4:6 hflip_gpu=enable=mod\(n\\,2\) transpose_gpu; do
        round_trip 202x72 yuv420p yuv420p "$twin"
    done
    round_trip 256x64 yuv420p yuv420p "bwdif_gpu,fps=25,convolution_gpu=$SHARPEN,vflip_gpu"
    round_trip 202x72 nv12 yuv420p "bwdif_gpu,scale_gpu=90:50:$BITEXACT,convolution_gpu=$SHARPEN"
    round_trip 202x72 nv12 yuv420p crop_gpu=100:40,unsharp_gpu=enable=0,pad_gpu=120:50
    round_trip 202x72 yuv420p yuv420p loop=1:3,hflip_gpu,select=mod\(n\\,3\),vflip_gpu,loop=1:2
    round_trip 202x72 nv16 yuv422p yadif_gpu
    round_trip 201x71 gray gray sobel_gpu
    round_trip 201x71 bgra bgra transpose_gpu
    # libswscale fills p010's unused bits when it deepens 8 bits, so this begins with 10.
    as_on_cpu 208x72 "yuv420p10,scale=$BITEXACT,format=p010" hwupload,bwdif_gpu,hwdownload,format=p010 \
        "scale=$BITEXACT,format=yuv420p10,bwdif,scale=$BITEXACT,format=p010" 'uploads=0 downloads=0'

    logo='testsrc2=s=40x20:d=0.04:alpha=160,format=yuva420p'
    as_on_cpu 202x72 nv12 "hwupload[a];${logo}[b];[a][b]overlay_gpu=9:n,hwdownload,format=nv12" \
        "null[a];${logo}[b];[a][b]overlay=9:n" 'uploads=1 downloads=0'
}

# Colour and depth survive the step from hardware frames to software frames.
hardware_to_software() {
    need_hardware
    chain="bwdif_gpu,scale_gpu=90:50:$BITEXACT" once='uploads=0 downloads=20'
    cpu_chain=$(echo "$chain" | sed 's/_gpu//g')
    for sink in 'yuv420p16 -c:v rawvideo' 'yuv422p -c:v mpeg2video -threads 1 -flags +bitexact -dct fastint -idct simple'; do
        # shellcheck disable=SC2086  # a format and a list of options
        set -- $sink && format=$1 && shift
        as_on_cpu 208x72 "$format" "hwupload,$chain,copy" "$cpu_chain" "$once" "$@"
        as_on_cpu 208x72 "$format" "hwupload,scale_gpu=90:50:$BITEXACT,copy" "scale=90:50:$BITEXACT" 'uploads=0 downloads=10' "$@"
    done
    as_on_cpu 208x72 nv12 "hwupload,$chain,copy" "scale=$BITEXACT,format=yuv420p,$cpu_chain" "$once"
    as_on_cpu 208x72 nv12 hwupload,bwdif_gpu,format=nv12 "scale,format=yuv420p,bwdif,scale,format=nv12" "$once"

    # A sink that takes anything gets hardware frames, unless ffmpeg knows better.
    as_on_cpu 208x72 yuv420p "hwupload,$chain" "$cpu_chain" "$once"
    # shellcheck disable=SC2086
    must_filter 208x72 "format=yuv420p,hwupload,$chain" $hardware -c:v wrapped_avframe >/dev/null
    expect "$log" 'uploads=0 downloads=0 '

    # Behind another hardware filter, the format is not known in time.
    turn="transpose_$AVGPU_DEVICE=clock"
    # shellcheck disable=SC2086
    for refusal in 'copy@add a filter such as format=' 'format=gray@hold yuv420p, not gray. Add format=yuv420p'; do
        filter_pattern 64x48 "format=yuv420p,hwupload,$turn,hflip_gpu,vflip_gpu,${refusal%@*}" $hardware >/dev/null &&
            fail "${refusal%@*} was accepted"
        expect "$log" "${refusal#*@}"
    done
}

# mixed_graph FORMAT FILTER. FFmpeg's own filter is not exact everywhere, so it is in the reference too.
mixed_graph() {
    turn="transpose_$AVGPU_DEVICE=clock"
    # shellcheck disable=SC2086
    must_filter 256x64 "format=$1,$(comparable bwdif),hwupload,$turn,hwdownload,format=$1,$2" $hardware >"$scratch/want"
    # shellcheck disable=SC2086
    must_filter 256x64 "format=$1,hwupload,$(comparable bwdif_gpu),$turn,$2_gpu,format=$1" $hardware >"$scratch/got"
    cmp "$scratch/got" "$scratch/want" >&2 && expect "$log" 'uploads=0 downloads=20 '
}

# On Debian 12's lavapipe, FFmpeg's filter writes only frames of one plane. Others stay blank, or
# in 8.1 keep what was in their memory.
hardware_mixed() {
    need_hardware
    mixed_graph gray avgblur || return
    [ "$host_major:$AVGPU_DEVICE" = 8:vulkan ] || mixed_graph yuv420p unsharp
}

# A twin on software frames takes the device of -filter_hw_device, unless it names another.
hardware_adoption() {
    need_hardware
    as_on_cpu 202x72 yuv420p hflip_gpu hflip 'uploads=10 downloads=10'
    # shellcheck disable=SC2086
    must_filter 64x48 "hflip_gpu=device=$AVGPU_DEVICE" $hardware >/dev/null
    expect "$log" "$AVGPU_DEVICE/[0-9]+ .* uploads=10 "
    # shellcheck disable=SC2086
    filter_pattern 64x48 "format=yuv420p,hwupload,hflip_gpu=device=auto" $hardware >/dev/null && fail "two devices were accepted"
    expect "$log" 'no other device can be chosen'
}

hardware_api() { need_hardware && run tests/gpu/api/hardware "$1"; }
