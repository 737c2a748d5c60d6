# Tests that run whole commands with scale_gpu and with scale.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

PATTERN=testsrc2=s=64x48:d=0.12
EXACT_BICUBIC=bicubic+accurate_rnd+bitexact
ON_HOST='libswscale converts .* on the CPU'

# command_like_scale ARGUMENT...: ffmpeg must give the same frames with the originals. Leaves them in
# $scratch/got, and the log in $log.
command_like_scale() {
    set -- -nostdin "$@" -fps_mode passthrough -f framecrc -
    run_for_reference -v error -filter_complex_threads 1 "$@" >"$scratch/wanted"
    $target_exec ./ffmpeg -v verbose "$@" >"$scratch/got" 2>"$log" || fail "ffmpeg failed: $(cat "$log")"
    expect "$scratch/got" '^0,'
    must_equal "$scratch/got" "$scratch/wanted" "other frames than with scale: $*"
}

# like_scale GRAPH [OPTION...]: the same for a graph that has its own sources.
like_scale() {
    graph=$1
    shift
    command_like_scale "$@" -filter_complex "sws_flags=$EXACT_BICUBIC;$graph"
}

was_on_device() {
    expect "$log" "$AVGPU_DEVICE/.* runs=[1-9].* host=0\$"
    expect_no "$log" "$ON_HOST"
}

# was_on_host REASON: all three frames were, with one warning.
was_on_host() {
    expect "$log" "The device cannot do $1" "$AVGPU_DEVICE/.* host=3\$"
    [ "$(grep -c "$ON_HOST" "$log")" = 1 ] || fail "not one warning: $(cat "$log")"
}

scale_host() {
    like_scale "$PATTERN,scale_gpu=40:30:gamma=1"
    was_on_host gamma
    expect "$log" ' uploads=0 downloads=0 '
    like_scale "$PATTERN:alpha=99,format=yuva420p,scale_gpu=alphablend=checkerboard,format=yuv420p"
    was_on_host alphablend
    # That takes straight alpha, so FFmpeg inserts a filter here.
    like_scale "$PATTERN:alpha=99,format=gbrap,setparams=alpha_mode=premultiplied,
        scale_gpu=alphablend=checkerboard,format=gbrp"
    expect "$log" auto_premultiply
    like_scale "$PATTERN,scale_gpu=40:30:sws_dither=ed,format=rgb8"
    was_on_host 'this kind of dither'
    like_scale "$PATTERN,scale_gpu=42:30,format=monob"
    was_on_host '1-bit rows'
    like_scale "$PATTERN,scale_gpu=40:30:flags=bicubic+accurate_rnd+bitexact+unstable"
    was_on_host 'the flag unstable'

    # Between other twins, the frames come back and go up again.
    like_scale "$PATTERN,hflip_gpu,scale_gpu=40:30:gamma=1,vflip_gpu"
    was_on_host gamma
    expect "$log" ' uploads=6 downloads=6 '

    # These options mean nothing without a change of size, or without alpha.
    like_scale "$PATTERN,scale_gpu=gamma=1:alphablend=checkerboard,format=yuv444p"
    was_on_device

    # libswscale would crash.
    must_refuse scale_gpu=640:480,scale_gpu=6:6:flags=spline:gamma=1 '640x480 to 6x6 is too steep for gamma'

    # The warning needs no -v.
    $target_exec ./ffmpeg -nostdin -filter_complex "$PATTERN,scale_gpu=40:30:gamma=1" -f null - 2>"$log" ||
        fail "ffmpeg failed: $(cat "$log")"
    expect "$log" "$ON_HOST"
}

# reaches SOURCE SIZE FORMAT NAME VALUE [PLACES]: wherever the option is given, it has scale's effect.
# shellcheck disable=SC2086  # a list of arguments
reaches() {
    input="-f lavfi -i $1"
    like_scale "[0]scale_gpu=$2,format=$3" $input
    mv "$scratch/got" "$scratch/without"
    for place in ${6:-filter graph command}; do
        case $place in
        filter) like_scale "[0]scale_gpu=$2:$4=$5,format=$3" $input ;;
        graph) command_like_scale $input -vf "sws_flags=$EXACT_BICUBIC:$4=$5;scale_gpu=$2,format=$3" ;;
        command) command_like_scale $input -sws_flags $EXACT_BICUBIC "-$4" "$5" -vf "scale_gpu=$2,format=$3" ;;
        esac
        if cmp -s "$scratch/got" "$scratch/without"; then
            fail "$4=$5 in the $place has no effect"
        fi
    done
}

scale_options() {
    reaches "$PATTERN,format=yuv420p10,gblur" iw:ih yuv420p sws_dither none
    reaches "$PATTERN:alpha=99,format=yuva420p" 40:30 yuv420p alphablend checkerboard
    reaches "$PATTERN" 40:30 yuv420p gamma 1 'filter graph' # ffmpeg gives -gamma to codecs
    reaches "$PATTERN" 40:30 yuv420p flags lanczos+accurate_rnd+bitexact 'filter graph'
    reaches "$PATTERN" 40:30 yuv420p sws_flags lanczos+accurate_rnd+bitexact command
}

scale_reference() {
    like_scale "${PATTERN}[a];testsrc2=s=160x120:d=0.12[b];[a][b]scale_gpu=-2:rh/4"
    expect "$scratch/got" 'dimensions 0: 40x30'
    was_on_device
    expect "$log" ' uploads=3 downloads=3 '

    # A reference that is shorter, that is slower, that starts late, and that changes its size.
    for reference in d=0.04 d=0.4:r=10 d=0.4,setpts=PTS+2 d=0.4,scale=80+8*n:60:eval=frame; do
        like_scale "testsrc2=s=64x48:d=0.4[a];testsrc2=s=80x60:${reference}[b];[a][b]scale_gpu=rw/2:ow/rdar" \
            -noautoscale
        was_on_device
    done
    like_scale "${PATTERN}[a];testsrc2=s=80x60:d=0.12,hflip_gpu[b];[a][b]scale_gpu=20+2*ref_n:rh:eval=frame" \
        -noautoscale
    was_on_device
}

# The saturation intent has a table that is quick to build.
scale_colours() {
    export AVGPU_CACHE_DIR="$PWD/$scratch/cache"
    hdr="$PATTERN,format=yuv420p10,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084"
    to_sdr=intent=saturation:out_color_matrix=bt709:out_primaries=bt709:out_transfer=bt709
    built='Building the table of colours'

    like_scale "$hdr,scale_gpu=40:30:$to_sdr,format=yuv420p"
    was_on_device
    expect "$log" "$built"

    # One table serves all sizes, formats and fields, and is read only once.
    like_scale "$hdr,scale_gpu=40+2*n:32:eval=frame:interl=1:$to_sdr,format=rgb24" -noautoscale
    was_on_device
    expect_no "$log" "$built"
    [ "$(grep -c 'table of colours comes from the cache' "$log")" = 1 ] || fail "not one read: $(cat "$log")"

    # Other colours have another entry, and a damaged entry is replaced.
    like_scale "$hdr,scale_gpu=40:30:$to_sdr:in_transfer=arib-std-b67"
    expect "$log" "$built"
    find "$AVGPU_CACHE_DIR" -type f -size +1608k -size -1611k >"$scratch/tables"
    [ "$(wc -l <"$scratch/tables")" = 2 ] || fail "not two tables: $(ls -l "$AVGPU_CACHE_DIR")"
    while read -r entry; do
        printf damage | dd of="$entry" bs=1 seek=4000 conv=notrunc 2>/dev/null
    done <"$scratch/tables"
    like_scale "$hdr,scale_gpu=40:30:$to_sdr"
    expect "$log" "$built"
}

# make_file NAME GRAPH
make_file() {
    $target_exec ./ffmpeg -nostdin -v error -filter_complex "$2" -frames:v 1 "$scratch/$1" || fail "cannot make $1"
}

# ffmpeg chooses the encoder's format from what the scaler offers.
scale_deep_files() {
    for case in rgb48be.png:rgb48be rgba64be.png:rgba64be gray16be.png:gray16be ya16be.png:ya16be \
        rgb48le.tiff:rgb48be gray16le.tiff:gray16be yuv420p10le.nut:rgb48be; do
        file=${case%:*}
        if [ "${file#*.}" = nut ]; then
            $target_exec ./ffmpeg -nostdin -v error -filter_complex "$PATTERN,format=${file%.*}" -frames:v 1 \
                -c:v rawvideo "$scratch/$file" || fail "cannot make $file"
        else
            make_file "$file" "$PATTERN,format=${file%.*}"
        fi
        like_scale '[0]scale_gpu=40:30' -i "$scratch/$file" -c:v png
        expect "$log" "Video: png.*, ${case#*:}\("
        was_on_device
    done
}

scale_palette_logo() {
    make_file logo.png "testsrc2=s=32x24,trim=end_frame=1,format=rgba,pad=48:40:8:8:black@0,split[a][b];
        [a]palettegen[p];[b][p]paletteuse"
    like_scale "$PATTERN,format=yuv420p[v];[0]scale_gpu=24:20[logo];[v][logo]overlay_gpu=4:4,crop=6:6:0:0" \
        -i "$scratch/logo.png"
    expect "$log" 'Video: png.*, pal8'
    was_on_device
    # The logo's corner is transparent, so the video shows there.
    mv "$scratch/got" "$scratch/corner"
    like_scale "$PATTERN,format=yuv420p,crop=6:6:0:0"
    must_equal "$scratch/corner" "$scratch/got" "the logo's corner covers the video"
}
