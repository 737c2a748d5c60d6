# Tests whose output is compared with that of the CPU filters.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

SHARPEN='0|-1|0|-1|5|-1|0|-1|0'
CHAIN="bwdif_gpu,scale_gpu=200:120:flags=lanczos,convolution_gpu=$SHARPEN"
WEAVE='setfield=tff,separatefields,select=lt(mod(n+1\,4)\,2),weave'
EXACT='-sws_flags +accurate_rnd+bitexact'
VSYNTH='-c:v pgmyuv -i tests/vsynth1/%02d.pgm'

ones() { yes 1 | head -n "$1" | paste -s -d '|' -; }

# woven FORMAT GRAPH: six frames whose fields show different moments.
woven() {
    framecrc "$VSYNTH" "$EXACT" -fps_mode passthrough \
        -vf "trim=end_frame=12,$WEAVE,scale,format=$1,$2"
}

main_chain() {
    woven yuv420p "$CHAIN" || return
    [ "$gen" != no ] || expect "$log" 'uploads=6 downloads=12 ' 'async_depth=([2-9]|1[0-9])'
}

# A whole pipeline with a logo needs one upload for each input frame, and one for the logo.
broadcast_chain() {
    graph="testsrc2=s=96x40:d=0.04:alpha=160,format=yuva420p[logo];trim=end_frame=6,$WEAVE"
    graph="$graph,scale=1920:1080:flags=neighbor+accurate_rnd+bitexact,format=yuv420p,bwdif_gpu"
    graph="$graph,crop_gpu=1440:1080,scale_gpu=960:720:flags=bicubic,unsharp_gpu,pad_gpu=1280:720:-1:-1"
    framecrc "$VSYNTH" "$EXACT" -fps_mode passthrough \
        -filter_complex "${graph}[main];[main][logo]overlay_gpu=W-w-180:20+2*n" || return
    [ "$gen" != no ] || expect "$log" 'uploads=4 downloads=6 ' 'async_depth=([2-9]|1[0-9])'
}

scale_algorithms() {
    for algorithm in bilinear bicubic experimental neighbor area bicublin gauss sinc lanczos spline; do
        echo "$algorithm"
        woven yuv420p "trim=end_frame=1,scale_gpu=iw*1.5:-4:flags=$algorithm,scale_gpu=31:ih/12:flags=$algorithm" |
            grep '^0,' || return
    done
}

# Conversions that FFmpeg inserts on both sides of scale_gpu.
unsupported_formats() {
    framecrc -auto_conversion_filters "$VSYNTH" "$EXACT" -frames:v 2 \
        -vf scale,format=yuv420p16be,format=yuv420p16le,scale_gpu=100:80:flags=area,format=yuv420p16le,format=yuv420p16be
}

encode_part() {
    # shellcheck disable=SC2086  # lists of arguments
    ./ffmpeg -v error -nostdin $VSYNTH $EXACT -frames:v 13 -flags +bitexact+ildct -dct fastint \
        -idct simple -threads 1 -q 4 -vf "setfield=tff,scale=$1" -f mpeg2video - || fail "cannot encode $1"
}

# The size, the format and the matrix change in mid-stream, and each time ffmpeg builds a new graph.
rebuilds() {
    only_filters_compile
    {
        encode_part 352:288
        encode_part 176:144
        encode_part 192:144,format=yuv422p # 7.1 misses a change of format alone
        encode_part 192:144:out_color_matrix=bt709,format=yuv422p
    } >"$scratch/parts.m2v"
    for graph in "$CHAIN" "yadif_gpu,split[a][b];[a]scale_gpu=64:48:flags=area;[b]scale=32:24:flags=area+accurate_rnd+bitexact"; do
        framecrc -auto_conversion_filters -flags +bitexact -idct simple -i "$scratch/parts.m2v" \
            -filter_complex "$graph" "$EXACT" -fps_mode passthrough >"$scratch/out" || return
        grep -v '^#' "$scratch/out" | sort -s -t , -k 1,1
        [ "$gen" = no ] || continue
        [ "$(grep -c 'Reconfiguring filter graph' "$log")" = 3 ] || fail "not three rebuilds"
        [ "$(grep -c 'Opened .* queue' "$log")" = 1 ] || fail "the device was opened again"
        built=$(sed -n 's/.* compiled=\([0-9]*\) cached=\([0-9]*\) .*/\1 + \2/p' "$log")
        [ -n "$built" ] || fail "no totals: $(cat "$log")"
        # shellcheck disable=SC2004  # an expression, not a name
        [ $(($built)) -le 7 ] || fail "programs were built again: $built"
    done
}

# Waits until so many frames have come out. The limit only keeps a failure from hanging.
await_frames() {
    patience=1200
    until [ "$(grep -c '^0,' "$scratch/out")" -ge "$1" ]; do
        patience=$((patience - 1))
        [ $patience -gt 0 ] || fail "frame $1 is still held"
        sleep 0.05
    done
}

# A burst and then single frames arrive through a pipe, each only when all before it have come out.
live_input() {
    : >"$scratch/out"
    {
        sent=0
        for count in 5 1 1 1; do
            dd if=tests/data/vsynth1.yuv bs=152064 skip=$sent count=$count 2>/dev/null
            sent=$((sent + count))
            await_frames $((2 * sent - 2))
        done
    } | run_twins -probesize 32 -threads 1 -f rawvideo -s 352x288 -i - -vf "$CHAIN" -threads 1 \
        -fps_mode passthrough -flush_packets 1 -bitexact -f framecrc - >"$scratch/out"
    cat "$scratch/out"
}

# On 9.0 the program itself compares with the originals. An older FFmpeg lacks the formats or
# options of a few cases, which the second column shows; those keep the reference's line.
random_cases() {
    must_run tests/gpu/api/differential 1 4000 >"$scratch/results"
    if ! originals_differ; then
        cat "$scratch/results"
        return
    fi
    [ "$(wc -l <"$scratch/results")" = 4000 ] || fail "not every case has a result"
    paste -d ' ' "$scratch/results" "$ref" | awk '
        { same = $2 "" == $5 ""; other += !same; print $4, $5, same ? $3 : $6 }
        END { print other " cases need a later FFmpeg" >"/dev/stderr"; exit other > NR / 8 }'
}

# In 7.1 frames have no alpha mode, and the option alone says what they are.
premultiplied() {
    label=setparams=alpha_mode=premultiplied
    if [ "$host_major" -lt 8 ]; then
        label=null
    fi
    raw='-f rawvideo -i tests/data/vsynth1.yuv'
    framecrc -s 352x288 "$raw" -s 100x60 -pix_fmt yuva420p "$raw" -frames:v 2 \
        -filter_complex "[1]${label}[b];[0][b]overlay_gpu=20:10:alpha=premultiplied"
}

# FFmpeg's references hold the name that the test has there.
as_upstream() {
    test=filter-${test#gpu-*-}
    "$@"
}

crop_scale_vflip() {
    cut="$2=iw-100:ih-100:100:100" square="$1=w=200:h=200"
    printf '%s' "null,null,$2=iw-200:ih-200:200:200,$2=iw-20:ih-20:20:20,$square,$1=w=250:h=250," \
        "$3,$3,null,$square,$cut,$3,$square,null,$3,$cut,null"
}

# upstream_overlay GRAPH [OPTION...]: one of FFmpeg's tests/filtergraphs, with the twin.
upstream_overlay() {
    sed 's/overlay=/overlay_gpu=/' "tests/filtergraphs/$1" >"$scratch/graph"
    expect "$scratch/graph" overlay_gpu=
    shift
    framecrc -auto_conversion_filters "$VSYNTH" "$@" -/filter_complex "$scratch/graph"
}

overlay_like_yuv420() {
    upstream_overlay "$1" >"$scratch/out"
    must_equal "$scratch/out" tests/ref/fate/filter-overlay_yuv420 "$1 differs from overlay_yuv420"
}

# pixfmts_rows FILTER ARGUMENTS FORMAT...: those rows of FFmpeg's pixfmts-FILTER, with the twin.
pixfmts_rows() {
    name=$1 arguments=$2
    shift 2
    [ $# -gt 20 ] || fail "too few formats: $*"
    for test; do
        row=$(video_filter "scale,format=$test,${name}_gpu=$arguments" -pix_fmt "$test" -frames:v 1) || return
        case $host_major:$name:$test in
        # There libswscale misplaces XYZ rows in vflip's buffer, and the reference shows that.
        7:vflip:xyz*) [ "$row" = "$(gen=yes && video_filter "scale,format=$test,copy,vflip" -pix_fmt "$test" -frames:v 1)" ] ;;
        *) grep -q -x -F "$row" "tests/ref/fate/filter-pixfmts-$name" ;;
        esac || fail "no such row: $row"
    done
}
