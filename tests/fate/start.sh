# Tests of what the ffmpeg program does before its graphs are configured.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# The clip has 12 frames, with references in both directions.
make_clip() {
    clip=$scratch/clip.nut
    run_for_reference -nostdin -v error -f lavfi -i testsrc2=s=130x74:d=0.48 -c:v mpeg4 -bf 2 "$clip"
}

# must_stage COUNT OPTION...: the command gives its CPU form's frames, and copies so many on the host.
must_stage() {
    count=$1
    shift
    set -- -nostdin -threads 3 -flags +bitexact -idct simple -i "$clip" "$@" -f framecrc -
    with AVGPU_FILTERS=off run_for_reference -v error "$@" >"$scratch/want"
    run_twins "$@" >"$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "other frames from: $*"
    expect "$log" " uploads=12 .* staged=$count "
}

start_staging() {
    make_clip
    must_stage 0 -vf hflip_gpu
    must_stage 0 -filter:v setpts=2*PTS,yadif_gpu -fps_mode passthrough
    must_stage 0 -filter_complex 'split[a][b];[a]hflip_gpu[c];[b]pad=140:80[d]' -map '[c]' -map '[d]'
    must_stage 0 -filter_complex '[0:v]dilation[a]' -filter_complex '[0:v]hflip_gpu[b]' -map '[a]' -map '[b]'
    with AVGPU_FILTERS=all must_stage 0 -vf hflip

    # The decoder learns of a device that is named only when the graph has had its first frame.
    run_twins -nostdin -threads 1 -stream_loop 9 -i "$clip" -vf "hflip_gpu=device=$AVGPU_DEVICE" -f null -
    expect "$log" ' uploads=120 .* staged=([1-9]|1[0-9]) '
}

# The input is a pipe that stays empty until the device is open.
start_opens_early() {
    make_clip
    mkfifo "$scratch/pipe"
    : >"$log"
    run_twins -nostdin -i "$scratch/pipe" -vf hflip_gpu -f null - &
    tries=600
    until grep -q "Opened $AVGPU_DEVICE/" "$log" || [ $tries = 0 ]; do
        sleep 0.1
        tries=$((tries - 1))
    done
    cat "$clip" >"$scratch/pipe"
    wait
    [ $tries != 0 ] || fail "the device was not opened before the input came"
}

# must_open COUNT OPTION...: the command opens so many contexts.
must_open() {
    count=$1
    shift
    $target_exec ./ffmpeg -nostdin -v verbose -i "$clip" "$@" -f null - 2>"$log" || fail "$*: $(cat "$log")"
    [ "$(grep -c ' uploads=' "$log")" = "$count" ] || fail "$* does not open $count contexts: $(cat "$log")"
}

start_opens_no_other() {
    make_clip
    must_open 0 -vf hflip -metadata title=hflip_gpu
    must_open 0 -vf null@hflip_gpu
    must_open 0 -gpu_filters all -vf dilation
    must_open 0 -gpu_filters auto -vf hflip
    need_hardware
    # shellcheck disable=SC2086  # a list of options
    must_open 1 $hardware -vf hflip_gpu
}

# must_say_once STATUS PATTERN OPTION...
must_say_once() {
    want=$1 pattern=$2 status=0
    shift 2
    $target_exec ./ffmpeg -nostdin "$@" -f null - 2>"$log" || status=1
    [ "$status" = "$want" ] || fail "$* ends with $status: $(cat "$log")"
    [ "$(grep -c -e "$pattern" "$log")" = 1 ] || fail "'$pattern' is not said once: $(cat "$log")"
}

start_messages() {
    make_clip
    with AVGPU_DEVICE=vulkan/99 must_say_once 1 'No usable GPU device' -i "$clip" -vf hflip_gpu
    must_say_once 1 'Trailing garbage' -i "$clip" -vf 'hflip_gpu[a]b'
    must_say_once 1 'Error opening input file ' -i "$scratch/absent.nut" -vf hflip_gpu

    # A graph that gets no stream needs no device.
    with AVGPU_DEVICE=vulkan/99 must_say_once 0 'Output #0' -f lavfi -i anullsrc=d=0.1 -vf hflip_gpu
    expect_no "$log" 'No usable GPU device'
}
