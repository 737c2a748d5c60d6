# Tests of hardware frames whose kind or format differs between a graph's input and its output.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh, lib.sh and hardware.sh

# hwupload and hwdownload beside a twin copy on the device, also across conversions and the switch.
interop_transfers() {
    need_hardware
    as_on_cpu 202x72 yuv420p hflip_gpu,hwupload,hwdownload,format=yuv420p hflip 'uploads=10 downloads=0'
    as_on_cpu 202x72 yuv420p hflip_gpu,format=gray,fps=50,hwupload,hwdownload,format=gray \
        "hflip,scale=$BITEXACT,format=gray,fps=50" 'uploads=10 downloads=0'
    as_on_cpu 202x72 yuv420p hwupload,hwdownload,format=yuv420p,yadif_gpu yadif 'uploads=0 downloads=10'
    with AVGPU_FILTERS=all as_on_cpu 202x72 yuv420p hflip,hwupload,hwdownload,format=yuv420p,vflip \
        hflip,vflip 'uploads=10 downloads=10'

    # A twin with a device of its own keeps that, and the two filters stay as they are.
    must_filter 202x72 hflip >"$scratch/want"
    must_filter_on_hardware 202x72 "hwupload,hwdownload,format=yuv420p,hflip_gpu=device=$AVGPU_DEVICE" >"$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "a twin with its own device differs behind hwdownload"
    expect_no "$log" /adopted
}

interop_named_format() {
    need_hardware
    scale="scale_gpu=90:50:$BITEXACT"
    as_on_cpu 208x72 yuv420p16 "$scale:format=yuv444p" "$(without_twins "$scale"),format=yuv444p" \
        'uploads=10 downloads=10'
    as_on_cpu 208x72 yuv420p16 "hwupload,$scale:format=yuv420p,hflip_gpu,hwdownload,format=yuv420p" \
        "$(without_twins "$scale"),format=yuv420p,hflip" "$NO_TRANSFERS"
    as_on_cpu 208x72 yuv420p "hwupload,$scale:format=bgra,hwdownload,format=bgra" \
        "$(without_twins "$scale"),format=bgra" "$NO_TRANSFERS"
    must_refuse scale_gpu=format=vulkan 'format=vulkan is not a software format'
}

interop_two_planes() {
    need_hardware
    need_frames_of nv12
    scale="scale_gpu=90:50:$BITEXACT"
    on_cpu="$(without_twins "$scale"),format=nv12"
    as_on_cpu 208x72 p010 "hwupload,$scale:format=nv12,hwdownload,format=nv12" "$on_cpu" "$NO_TRANSFERS"
    # Older series have no substitute for hwupload.
    [ "$host_major" -ge 9 ] || return 0
    as_on_cpu 208x72 p010 "$scale:format=nv12,hwupload,hwdownload,format=nv12" "$on_cpu" \
        'uploads=10 downloads=0'
}

# Software frames reach what takes only hardware frames, and the reverse.
interop_other_filters() {
    need_hardware
    as_on_cpu 202x72 yuv420p hflip_gpu,hwdownload,format=yuv420p hflip 'uploads=10 downloads=0'
    as_on_cpu 202x72 yuv420p hwupload,negate,hflip_gpu negate,hflip 'uploads=10 downloads=20'
    as_on_cpu 202x72 yuv420p hwupload,crop=100:40:6:4,hflip_gpu,hwdownload,format=yuv420p \
        crop=100:40:6:4,hflip "$NO_TRANSFERS"
    with AVGPU_FILTERS=all as_on_cpu 202x72 yuv420p hwupload,hflip hflip 'uploads=10 downloads=10'

    # As for a hardware encoder.
    must_filter_on_hardware 202x72 "hflip_gpu,format=$AVGPU_DEVICE" -c:v wrapped_avframe >/dev/null
    expect "$log" 'uploads=10 downloads=0 '
    must_refuse hflip_gpu,format=vaapi 'no vaapi device.* -init_hw_device vaapi'
    must_refuse hflip_gpu,format=drm_prime 'only drm_prime frames.* hwmap'
}

interop_both_ways() {
    need_hardware
    must_run tests/gpu/api/hardware_fallback both-ways
}
