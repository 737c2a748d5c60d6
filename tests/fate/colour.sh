# Tests that run whole commands with the twins that change colours.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

TEN_FRAMES=testsrc2=s=96x64:d=0.4

# like_originals GRAPH: ten frames must come out as with the originals. Leaves the log in $log.
like_originals() {
    set -- -nostdin -filter_complex "sws_flags=bicubic+accurate_rnd+bitexact;$1" -fps_mode passthrough -f framecrc -
    run_for_reference -v error -filter_complex_threads 1 "$@" >"$scratch/wanted"
    run_twins "$@" >"$scratch/got"
    [ "$(grep -c '^0,' "$scratch/got")" = 10 ] || fail "not ten frames: $(cat "$scratch/got")"
    must_equal "$scratch/got" "$scratch/wanted" "other frames than with the originals: $*"
}

# write_cube: with a title, a comment and the line ends of Windows, as grading programs save it.
write_cube() {
    awk 'BEGIN {
        printf "TITLE \"warm\"\r\n# 9 points\r\nLUT_3D_SIZE 9\r\n\r\n"
        for (i = 0; i < 729; i++)
            printf "%f %f %f\r\n", sqrt(i % 9 / 8), int(i / 9) % 9 / 8, int(i / 81) / 9
    }' >"$scratch/look.cube"
}

colour_dailies() {
    write_cube
    like_originals "$TEN_FRAMES,format=yuv422p10le,lut3d_gpu=$scratch/look.cube,curves_gpu=preset=vintage,format=yuv422p10le"
    expect "$log" ' uploads=10 downloads=10 .* host=0$'
}

colour_changing_size() {
    write_cube
    for twin in lutrgb_gpu=negval curves_gpu=vintage fade_gpu=in:0:20 colorchannelmixer_gpu=0.5:0.5 \
        "lut3d_gpu=$scratch/look.cube"; do
        like_originals "$TEN_FRAMES,format=gbrp,scale=w=96+8*mod(n\\,3)-8*gt(n\\,5):h=64:eval=frame,$twin,scale=64:48"
    done
}

colour_changing_labels() {
    first=setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709
    second=setparams=range=tv:colorspace=bt709:color_primaries=bt2020:color_trc=iec61966-2-1
    like_originals "testsrc2=s=96x64:d=0.2,${first}[a];testsrc2=s=96x64:d=0.2,${second}[b];[a][b]concat,colorspace_gpu=bt470bg"
}

colour_still_hald() {
    like_originals "$TEN_FRAMES,format=rgb24[a];haldclutsrc=3,trim=end_frame=1,negate,format=rgb24[b];[a][b]haldclut_gpu"
    expect "$log" ' uploads=11 downloads=10 '
}

colour_bad_files() {
    write_cube
    head -n 100 "$scratch/look.cube" >"$scratch/short.cube"
    must_refuse "lut3d_gpu=$scratch/short.cube" 'Unexpected EOF'
    must_refuse "lut3d_gpu=$scratch/absent.cube" 'absent.cube: No such file'
    must_refuse 'split[a][b];[b]crop=30:30[b];[a][b]haldclut_gpu' 'width does not match'
    must_refuse colorspace_gpu=bt709 'Unsupported input primaries'
}

# What a twin refuses by name, the switch leaves to the original.
colour_refusals() {
    for case in 'dither=fsb colorspace_gpu=all=bt709:iall=bt470bg:dither=fsb' \
        'pc=pwr colorchannelmixer_gpu=0.5:pc=pwr:pa=1' 'gbrpf32le format=gbrpf32le,colorchannelmixer_gpu=0.5'; do
        must_refuse "${case#* }" "${case% *} .* only color"
        with AVGPU_FILTERS=all run_twins -nostdin -filter_complex "$TEN_FRAMES,hflip,$(echo "${case#* }" | sed s/_gpu//)" -f null -
        expect "$log" 'So color[a-z]+ stays on the CPU'
    done
}
