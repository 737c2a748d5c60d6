# The verbs of whole-jobs.sh: commands that decode, filter and encode, timed from start to end.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2034,SC2154,SC2086  # variables of run; lists of arguments

: "${FOOTAGE:=/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4}"
: "${DECODERS:=software cuda vulkan}" "${LENGTH:=100}" "${LIMIT:=120}"
[ -r "$FOOTAGE" ] || [ ! -r "$here/footage.mp4" ] || FOOTAGE=$here/footage.mp4 # the packed form

# An input repeats a piece of so many frames, since encoding all of it would take minutes.
PIECE=20
# Filters that need not give the originals' bytes must come so near them, in dB.
MIN_PSNR=18
EXACT_FLAGS=accurate_rnd+bitexact

quietly() { "$ffmpeg" -nostdin -y -v error "$@" 2>"$log"; }

decoder_options() {
    [ "$1" = software ] || echo "-hwaccel $1"
}

# FFmpeg falls back on software without a word if a GPU lacks the codec.
used_decoder() {
    [ "$1" = software ] || grep -q -E 'pixfmt:(nv12|p010le|cuda|vulkan) ' "$log"
}

# make_input FILTERS ENCODER-OPTIONS
make_input() {
    quietly -stream_loop -1 -i "$FOOTAGE" -map 0:V:0 -vf "setpts=N/25/TB,fps=25,$1" -frames:v "$piece" $2 \
        "$work/$job-piece.mkv" || die "$job: cannot make its input: $(cat "$log")"
    quietly -stream_loop "$repeats" -i "$work/$job-piece.mkv" -c copy "$work/$job.mkv" ||
        die "$job: cannot make its input: $(cat "$log")"
}

# sample PROGRAM INPUT-OPTIONS GRAPH OPTION...: the job's first frames.
sample() {
    program=$1 input="$2 -i $work/$job.mkv"
    filters="sws_flags=bicubic+$EXACT_FLAGS;trim=end_frame=$CHECKED_FRAMES,$3"
    shift 3
    filter timeout -s KILL "$LIMIT" -- "$program" "$filters" -y "$@"
}

# exact_sample INPUT-OPTIONS GRAPH: prints checksums, with the flags that define the right bytes.
exact_sample() {
    sample "$ffmpeg" "-cpuflags 0 -flags +bitexact -idct simple $1" \
        "$(echo "$2" | sed -E "s/flags=[a-z]+/&+$EXACT_FLAGS/g")" -f framecrc - | sort
}

# gives_same_bytes DECODER INPUT-OPTIONS GRAPH
gives_same_bytes() {
    want=$work/$job-$1.crc
    [ -e "$want" ] || exact_sample "$(decoder_options "$1")" "$cpu_graph" >"$want"
    grep -q '^0,' "$want" && exact_sample "$2" "$3" | cmp -s - "$want"
}

# looks_alike PROGRAM INPUT-OPTIONS GRAPH
looks_alike() {
    raw='-pix_fmt yuv420p -c:v rawvideo' renumber=settb=1/25,setpts=N
    [ -e "$work/$job-cpu.mkv" ] || sample "$ffmpeg" '' "$cpu_graph" $raw "$work/$job-cpu.mkv" || return
    sample "$@" $raw "$work/sample.mkv" || return
    "$ffmpeg" -nostdin -i "$work/sample.mkv" -i "$work/$job-cpu.mkv" \
        -lavfi "[0:0]${renumber}[a];[1:0]${renumber}[b];[a][b]psnr" -f null - 2>&1 |
        sed -n 's/.* PSNR y:.* average:\([^ ]*\) .*/\1/p' |
        awk -v least=$MIN_PSNR '$1 == "inf" || $1 >= least { ok = 1 } END { exit !ok }'
}

# is_right DECODER INPUT-OPTIONS GRAPH
is_right() {
    if [ "$(originals "$3")" = "$cpu_graph" ]; then
        gives_same_bytes "$@"
    else
        looks_alike "$ffmpeg" "$2" "$3"
    fi
}

# give_up WAY DECODER CAUSE: later rounds skip it.
give_up() {
    record "failed $job $2 $1"
    { echo "$job $1, with the $2 decoder, $3:" && tail -n 20 "$log"; } >>"$folder/failures.txt"
}

has_failed() { grep -q -x -F "failed $job $2 $1" "$folder/figures.txt"; }

# time_way WAY DECODER PROGRAM INPUT-OPTIONS GRAPH
time_way() {
    ! has_failed "$1" "$2" || return 0
    input="$4 -i $work/$job.mkv"
    if ! figures=$(filter "$here/measure" whole "$LIMIT" -- "$3" "$5" $encoder -f null -); then
        give_up "$1" "$2" "failed, or took over $LIMIT s"
    elif ! used_decoder "$2"; then
        give_up "$1" "$2" "was decoded in software"
    else
        record "whole $job $2 $1 $figures"
    fi
}

# ours WAY DECODER GRAPH [OPTION...]: a wrong result of our own ends the benchmark.
ours() {
    way=$1 decoder=$2 way_graph=$3
    shift 3
    way_options="$* $(decoder_options "$decoder")"
    if [ "$round" = 1 ] && ! is_right "$decoder" "$way_options" "$way_graph"; then
        die "$job: $way, with the $decoder decoder, differs from the CPU filters: $(tail -n 5 "$log")"
    fi
    time_way "$way" "$decoder" "$ffmpeg" "$way_options" "$way_graph"
}

# time_floor DECODER: it runs beside the encoder, which reads filtered frames that are stored raw.
time_floor() {
    decoding="$(decoder_options "$1") -hwaccel_output_format $1"
    [ "$1" != software ] || decoding=''
    # shellcheck disable=SC2016  # for the inner shell
    figures=$("$here/measure" whole "$LIMIT" sh -c '"$0" $1 & "$0" $2 && wait $!' "$ffmpeg" \
        "-nostdin -nostats -v verbose $decoding -i $work/$job.mkv -f null -" \
        "-nostdin -v error -stream_loop $repeats -i $work/$job.nut -map 0 -fps_mode passthrough $encoder -f null -" \
        2>"$log") || die "$job: its floor failed: $(tail -n 5 "$log")"
    record "whole $job $1 floor $figures"
}

can_decode() {
    sample "$ffmpeg" "$(decoder_options "$1")" null -f null - && used_decoder "$1"
}

time_decoder() {
    time_floor "$1"
    time_way cpu "$1" "$ffmpeg" "$(decoder_options "$1")" "$cpu_graph"
    for AVGPU_DEVICE in $BACKENDS; do
        [ "$1" != vulkan ] || [ "$AVGPU_DEVICE" = vulkan ] || continue
        ours "twins-$AVGPU_DEVICE" "$1" "$graph"
    done
    AVGPU_DEVICE=$first_backend
    ours all "$1" "$cpu_graph" -gpu_filters all
    ours auto "$1" "$cpu_graph" -gpu_filters auto
}

# whole_job NAME FRAMES FILTERS CODEC ENCODER GRAPH [CPU-GRAPH]: the input is the footage through
# FILTERS, and encoded with the options CODEC. CPU-GRAPH is for filters that have no original.
whole_job() {
    job=$1 encoder=$5 graph=$6 cpu_graph=${7:-$(originals "$6")}
    if ! echo "$job" | grep -q -E -e "$ONLY" || ! is_built || ! has_footage || ! has_encoders "$4 $5"; then
        job=''
        return 0
    fi
    length=$((($2 * LENGTH + 99) / 100))
    piece=$((length < PIECE ? length : PIECE))
    repeats=$((length / piece - 1))
    first_backend=$(echo $BACKENDS | cut -d ' ' -f 1)

    if [ "$round" = 1 ]; then
        make_input "$3" "$4"
        record "length $job $((piece * (repeats + 1)))"
        input="-i $work/$job-piece.mkv" AVGPU_DEVICE=$first_backend
        filter -- "$ffmpeg" "$graph" -c:v rawvideo "$work/$job.nut" || die "$job: $(tail -n 5 "$log")"
    fi
    working_decoders=''
    for each in $DECODERS; do
        if can_decode "$each"; then
            working_decoders="$working_decoders $each"
            time_decoder "$each"
        fi
    done
}

has_footage() {
    [ ! -r "$FOOTAGE" ] || return 0
    echo "bench: leaving out $job, as $FOOTAGE cannot be read; set FOOTAGE, or install forensics-samples-files" >&2
    return 1
}

# has_encoders OPTIONS
has_encoders() {
    for name in $(echo "$1" | grep -o -e '-c:v [a-z0-9_]*' | cut -d ' ' -f 2); do
        if ! grep -q " $name " "$work/encoders"; then
            echo "bench: leaving out $job, as this build has no $name" >&2
            return 1
        fi
    done
}

# whole_peer NAME DECODER INPUT-OPTIONS GRAPH
whole_peer() {
    has_peer "$1" && echo "$working_decoders" | grep -q "$2" || return 0
    peer_options="$(decoder_options "$2") $3"
    if [ "$round" = 1 ] && ! looks_alike "$PEERS" "$peer_options" "$4"; then
        give_up "$1" "$2" "failed, or is unlike the CPU filters"
    fi
    time_way "$1" "$2" "$PEERS" "$peer_options" "$4"
}
