# The ffmpeg program, stopped or held up while frames are in flight.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

SMALLER=scale_gpu=128:96:flags=lanczos+accurate_rnd+bitexact,convolution_gpu=$SHARPEN
FRAME_BYTES=$((128 * 96 * 3 / 2))

# endless GRAPH OPTION...: becomes an ffmpeg whose input has no end. One that hangs is killed.
endless() {
    # shellcheck disable=SC2086  # a command and its arguments
    exec timeout --foreground -s KILL 300 $target_exec ./ffmpeg -nostdin -v verbose -threads 1 \
        -f lavfi -i testsrc2=s=160x120 -threads 1 -fps_mode passthrough -f rawvideo -vf "$@" 2>"$log"
}

# total NAME: from the log's line of totals, which only a context that was closed writes.
total() {
    sed -n "s/.*$AVGPU_DEVICE\\/.* $1=\\([0-9]*\\).*/\\1/p" "$log" | grep . || fail "no totals: $(cat "$log")"
}

at_most() { [ "$(total "$1")" -le "$2" ] || fail "$1 is over $2: $(tail -n 5 "$log")"; }

exited_with() { [ "$1" = "$2" ] || fail "the status is $2, not $1: $(cat "$log")"; }

# begins_right FILE GRAPH: it holds whole frames, and the first ones that the originals give.
begins_right() {
    bytes=$(wc -c <"$1")
    [ "$bytes" -gt 0 ] || fail "no output: $(cat "$log")"
    [ $((bytes % FRAME_BYTES)) = 0 ] || fail "$bytes bytes are not whole frames"
    with log="$scratch/originals" endless "$(echo "$2" | sed 's/_gpu//g')" -cpuflags 0 -filter_threads 1 \
        -frames:v $((bytes / FRAME_BYTES)) - | cmp - "$1" >&2 || fail "wrong frames"
}

lifetimes_frame_limit() {
    for count in 1 2 19; do
        (endless "$(comparable bwdif_gpu),$SMALLER" -frames:v $count -) >"$scratch/out"
        exited_with 0 $?
        expect "$log" 'async_depth=16'
        at_most downloads $((count + 64))
        [ "$(wc -c <"$scratch/out")" = $((count * FRAME_BYTES)) ] || fail "not $count frames"
        begins_right "$scratch/out" "$(comparable bwdif_gpu),$SMALLER"
    done
}

# One output ends while its twin holds frames, and the other must go on as if nothing had happened.
lifetimes_short_branch() {
    # shellcheck disable=SC2086
    timeout -s KILL 300 $target_exec ./ffmpeg -nostdin -v verbose -f lavfi -i testsrc2=s=160x120 \
        -filter_complex "$(comparable bwdif_gpu),split[a][b];[a]${SMALLER}[a];[b]${SMALLER}[b]" \
        -map '[a]' -frames:v 3 -fps_mode passthrough -f rawvideo "$scratch/3" \
        -map '[b]' -frames:v 120 -fps_mode passthrough -f rawvideo "$scratch/120" 2>"$log"
    exited_with 0 $?
    at_most uploads $((120 / 2 + 32))
    for count in 3 120; do
        [ "$(wc -c <"$scratch/$count")" = $((count * FRAME_BYTES)) ] || fail "not $count frames"
        begins_right "$scratch/$count" "$(comparable bwdif_gpu),$SMALLER"
    done
}

# No deinterlacer, whose last frames would depend on where the input ends.
lifetimes_interrupt() {
    mkfifo "$scratch/pipe"
    for signal in INT TERM; do
        (endless "$SMALLER" -) >"$scratch/pipe" &
        {
            dd bs=$FRAME_BYTES count=20 iflag=fullblock 2>/dev/null
            kill -s $signal $!
            cat
        } <"$scratch/pipe" >"$scratch/out"
        wait $!
        exited_with 255 $?
        expect "$log" 'Exiting normally, received signal'
        total downloads >/dev/null
        begins_right "$scratch/out" "$SMALLER"
    done
}

# read_and_leave GRAPH SECONDS: a reader takes five frames, waits, and closes the pipe.
read_and_leave() {
    { (endless "$1" -) || echo $? >"$scratch/status"; } |
        { head -c $((5 * FRAME_BYTES)) >"$scratch/out" && sleep "$2"; }
    exited_with 224 "$(cat "$scratch/status")" # AVERROR(EPIPE)
    expect "$log" 'Broken pipe'
    begins_right "$scratch/out" "$1"
}

lifetimes_closed_pipe() {
    read_and_leave "$(comparable bwdif_gpu),$SMALLER" 0
    at_most downloads 96
}

# The pause only gives the twins a chance to run ahead; the totals say whether they did.
lifetimes_slow_pipe() {
    read_and_leave "$(comparable bwdif_gpu),$SMALLER" 3
    at_most downloads 96
    at_most pinned_peak $((128 * FRAME_BYTES))
    at_most device_peak $((192 * FRAME_BYTES))
}

lifetimes_hardware() {
    need_hardware
    must_run tests/gpu/api/lifetimes_hardware
}
