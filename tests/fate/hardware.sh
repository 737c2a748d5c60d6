# Tests of twins on Vulkan and OpenCL frames.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

BITEXACT=flags=bicubic+accurate_rnd+bitexact
NO_TRANSFERS='uploads=0 downloads=0'
LOGO='testsrc2=s=40x20:d=0.04:alpha=160,format=yuva420p'

# Sets hardware to the options that give ffmpeg a device of this test's API.
need_hardware() {
    case $AVGPU_DEVICE in
    vulkan) hardware='-init_hw_device vulkan=gpu -filter_hw_device gpu' ;;
    *) hardware='-init_hw_device opencl=gpu:0.0 -filter_hw_device gpu' ;;
    esac
    filter_on_hardware 64x48 null >/dev/null || skip "FFmpeg cannot open a device by itself"
}

# These two are filter_pattern and must_filter, with that device.
# shellcheck disable=SC2086  # a list of options
filter_on_hardware() { filter_pattern "$@" $hardware; }
must_filter_on_hardware() { filter_on_hardware "$@" || fail "ffmpeg failed: $(cat "$log")"; }

# need_frames_of FORMAT: skips the test if FFmpeg cannot make such hardware frames, with no twin.
need_frames_of() {
    if filter_on_hardware 64x48 "scale,format=$1,hwupload,hwdownload,format=$1" -noauto_conversion_filters >/dev/null; then
        return 0
    fi
    # PoCL has no images of two components. tests/drivers runs these tests on a driver that has.
    if grep -q 'Portable Computing Language' "$log" && [ "$1" != yuv420p ]; then
        skip_even_in_ci "PoCL has no $1 frames"
    fi
    skip "the driver has no $1 frames"
}

# as_on_cpu SIZE FORMAT GRAPH CPU-GRAPH TOTALS [OPTION...]
as_on_cpu() {
    size=$1 before="scale=$BITEXACT,format=$2" totals=$5
    twins=$(comparable "$3")
    originals=$(comparable "$4")
    shift 5
    must_filter "$size" "$before,$originals" -cpuflags 0 -filter_threads 1 "$@" >"$scratch/want"
    must_filter_on_hardware "$size" "$before,$twins" "$@" >"$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "$twins on $size $before differs from $originals"
    expect "$log" "$AVGPU_DEVICE/adopted .* $totals .*runs=[1-9]"
}

without_twins() { printf '%s\n' "$1" | sed 's/_gpu//g'; }

# round_trip SIZE FORMAT PLANAR-FORMAT TWINS
round_trip() {
    as_on_cpu "$1" "$2" "hwupload,$4,hwdownload,format=$2" \
        "scale=$BITEXACT,format=$3,$(without_twins "$4"),scale=$BITEXACT,format=$2" "$NO_TRANSFERS"
}

# overlay_logo FORMAT: only the logo is uploaded.
overlay_logo() {
    as_on_cpu 202x72 "$1" "hwupload[a];${LOGO}[b];[a][b]overlay_gpu=9:n,hwdownload,format=$1" \
        "null[a];${LOGO}[b];[a][b]overlay=9:n" 'uploads=1 downloads=0'
}

hardware_round_trips() {
    need_hardware
    for twin in yadif_gpu=1 w3fdif_gpu "scale_gpu=90:50:$BITEXACT" unsharp_gpu avgblur_gpu=2 gblur_gpu sobel_gpu \
        crop_gpu=50:30:2*n pad_gpu=240:90:4:6 'hflip_gpu=enable=mod(n\,2)' transpose_gpu; do
        round_trip 202x72 yuv420p yuv420p "$twin"
    done
    round_trip 256x64 yuv420p yuv420p "bwdif_gpu,fps=25,convolution_gpu=$SHARPEN,vflip_gpu"
    round_trip 202x72 yuv420p yuv420p 'loop=1:3,hflip_gpu,select=mod(n\,3),vflip_gpu,loop=1:2'
    round_trip 201x71 gray gray sobel_gpu
    round_trip 201x71 bgra bgra transpose_gpu
    overlay_logo yuv420p
}

hardware_two_planes() {
    need_hardware
    need_frames_of nv12
    round_trip 202x72 nv12 yuv420p "bwdif_gpu,scale_gpu=90:50:$BITEXACT,convolution_gpu=$SHARPEN"
    round_trip 202x72 nv12 yuv420p crop_gpu=100:40,unsharp_gpu=enable=0,pad_gpu=120:50
    round_trip 202x72 nv16 yuv422p yadif_gpu
    overlay_logo nv12

    # libswscale fills p010's unused bits when it deepens 8 bits, so this begins with 10.
    as_on_cpu 208x72 "yuv420p10,scale=$BITEXACT,format=p010" hwupload,bwdif_gpu,hwdownload,format=p010 \
        "scale=$BITEXACT,format=yuv420p10,bwdif,scale=$BITEXACT,format=p010" "$NO_TRANSFERS"

    # To software frames, which are planar where there is a choice.
    chain="bwdif_gpu,scale_gpu=90:50:$BITEXACT"
    as_on_cpu 208x72 nv12 "hwupload,$chain,copy" "scale=$BITEXACT,format=yuv420p,$(without_twins "$chain")" \
        'uploads=0 downloads=20'
    as_on_cpu 208x72 nv12 hwupload,bwdif_gpu,format=nv12 scale,format=yuv420p,bwdif,scale,format=nv12 \
        'uploads=0 downloads=20'
}

# A subsampled Vulkan image must have an even size. Mesa rounds the chroma planes of others down.
# FFmpeg cannot even download such an OpenCL frame, so there it is refused.
# hardware_odd_sizes FORMAT
hardware_odd_sizes() {
    need_hardware
    need_frames_of "$1"
    for output in 85:48 86:47 85:47; do
        round_trip="hwupload,scale_gpu=$output:$BITEXACT,hwdownload,format=$1"
        case $AVGPU_DEVICE in
        vulkan) as_on_cpu 128x72 "$1" "$round_trip" "scale=$output:$BITEXACT,format=$1" "$NO_TRANSFERS" ;;
        *) must_refuse_on_hardware "format=$1,$round_trip" " even .*${output%:*}x${output#*:}" ;;
        esac
    done
}

# keeps_format FORMAT OPTION...: the options name an encoder that takes several formats.
keeps_format() {
    format=$1
    shift
    as_on_cpu 208x72 "$format" "hwupload,$chain,copy" "$(without_twins "$chain")" 'uploads=0 downloads=20' "$@"
    as_on_cpu 208x72 "$format" "hwupload,scale_gpu=90:50:$BITEXACT,copy" "scale=90:50:$BITEXACT" \
        'uploads=0 downloads=10' "$@"
}

# must_refuse_on_hardware GRAPH PATTERN
must_refuse_on_hardware() {
    if filter_on_hardware 64x48 "$1" >/dev/null; then
        fail "$1 was accepted"
    fi
    expect "$log" "$2"
}

# Colour and depth survive the step from hardware frames to software frames.
hardware_to_software() {
    need_hardware
    chain="bwdif_gpu,scale_gpu=90:50:$BITEXACT"
    keeps_format yuv420p16 -c:v rawvideo
    keeps_format yuv422p -c:v mpeg2video -threads 1 -flags +bitexact -dct fastint -idct simple

    # A sink that takes anything gets hardware frames, unless ffmpeg knows better.
    as_on_cpu 208x72 yuv420p "hwupload,$chain" "$(without_twins "$chain")" 'uploads=0 downloads=20'
    must_filter_on_hardware 208x72 "format=yuv420p,hwupload,$chain" -c:v wrapped_avframe >/dev/null
    expect "$log" "$NO_TRANSFERS .*runs=[1-9]"
}

# around_transpose FORMAT BEFORE AFTER CPU-BEFORE CPU-AFTER: FFmpeg's own hardware filter is not
# exact everywhere, so it is in the reference too.
around_transpose() {
    turn="transpose_$AVGPU_DEVICE=clock"
    # From 9.0 on, a conversion that FFmpeg inserts beside a twin has the exact flags.
    sws_flags=bicubic+accurate_rnd+bitexact
    [ "$host_major" -ge 9 ] || sws_flags=bicubic
    must_filter_on_hardware 256x64 "format=$1,$4,$turn,hwdownload,format=$1,$5" -sws_flags $sws_flags >"$scratch/want"
    must_filter_on_hardware 256x64 "format=$1,$2,$turn,$3" >"$scratch/got"

    # On lavapipe that filter leaves parts of a frame of several planes unwritten, also with no twin
    # in the graph. So there only the sizes and times of such frames can be compared.
    if [ "$1" != gray ] && grep -q 'vulkan/adopted (llvmpipe' "$log"; then
        sed -i 's/, 0x.*//' "$scratch/got" "$scratch/want"
    fi
    must_equal "$scratch/got" "$scratch/want" "$2,$turn,$3 on $1 differs from the originals"
}

# mixed_graph FORMAT FILTER
mixed_graph() {
    around_transpose "$1" "hwupload,$(comparable bwdif_gpu)" "$2_gpu,format=$1" "$(comparable bwdif),hwupload" "$2"
    expect "$log" 'uploads=0 downloads=20 '
}

hardware_mixed() {
    need_hardware
    mixed_graph gray avgblur
    mixed_graph yuv420p unsharp

    # Behind another hardware filter, the format is known only when that is configured.
    for format in gray yuv420p; do
        for ending in copy format=gray format=yuv444p; do
            around_transpose $format hwupload "hflip_gpu,vflip_gpu,$ending" hwupload "hflip,vflip,$ending"
            expect "$log" 'uploads=0 downloads=10 '
        done
    done
}

# A twin on software frames takes the device of -filter_hw_device, unless it names another.
hardware_adoption() {
    need_hardware
    as_on_cpu 202x72 yuv420p hflip_gpu hflip 'uploads=10 downloads=10'
    must_filter_on_hardware 64x48 "hflip_gpu=device=$AVGPU_DEVICE" >/dev/null
    expect "$log" "$AVGPU_DEVICE/[0-9]+ .* uploads=10 "
    must_refuse_on_hardware format=yuv420p,hwupload,hflip_gpu=device=auto 'no other device can be chosen'
}

hardware_api() {
    need_hardware
    must_run tests/gpu/api/hardware "$1"
}

hardware_two_planes_surfaces() {
    need_hardware
    need_frames_of nv12
    must_run tests/gpu/api/hardware two-planes-surfaces
}
