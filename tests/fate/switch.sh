# Tests of the switch in the ffmpeg program. Each command is compared with itself, switched off.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

EXACT_FLAGS=bicubic+accurate_rnd+bitexact
SMALL='-f lavfi -i testsrc2=s=96x64:d=0.4'
# Three frames that are large enough to be worth their transfers, from an input of unknown length.
LARGE='-f lavfi -i testsrc2=s=640x360:d=0.12'
TOO_WIDE='-f lavfi -i color=red:s=1000002x2:d=0.04' # for gblur_gpu
TOTALS='\): uploads='
program=./ffmpeg

# try_mode MODE ARGUMENT...: leaves the checksums in $scratch/MODE, and the log in $log.
try_mode() {
    mode=$1 && shift
    # shellcheck disable=SC2086  # a command with its options, or nothing
    timeout -s KILL 300 $target_exec $program -nostdin -nostats -hide_banner -y -v repeat+verbose \
        -cpuflags 0 -filter_threads 1 ${mode:+-gpu_filters "$mode"} "$@" -sws_flags $EXACT_FLAGS \
        -f framecrc "$scratch/${mode:-default}" 2>"$log"
}

in_mode() { try_mode "$@" || fail "ffmpeg failed with $*: $(tail -n 20 "$log")"; }

# same_bytes MODE INPUT ARGUMENT...: INPUT is a list of arguments. Leaves the log of that mode.
# shellcheck disable=SC2086
same_bytes() {
    tested_mode=$1 input=$2 && shift 2
    (program=./ffmpeg && in_mode off $input "$@")
    expect "$scratch/off" '^0, '
    in_mode "$tested_mode" $input "$@"
    must_equal "$scratch/off" "$scratch/$tested_mode" "-gpu_filters $tested_mode changes the result of $*"
}

# totals PATTERN: the device's totals, from their first field on.
totals() { expect "$log" "$AVGPU_DEVICE/.*$TOTALS$1"; }

# stays_on_cpu REASON
stays_on_cpu() {
    expect "$log" "^ +CPU +Parsed_.*: $1"
    expect_no "$log" ' uploads=[1-9]'
}

# pose_as KIND: from now on, every usable device says that it is a gpu, or software.
pose_as() {
    export POSE_AS="$1"
    program=tests/gpu/api/faulty_ffmpeg
}

# make_clip NAME SIZE SECONDS
make_clip() {
    $target_exec ./ffmpeg -nostdin -v error -f lavfi -i "testsrc2=s=$2:d=$3" -c:v mpeg4 -q:v 3 "$scratch/$1" ||
        fail "cannot make $1"
}

# FFmpeg itself inserts every filter of this command.
switch_rotated() {
    make_clip upright.mp4 360x480 0.4
    for angle in 90 180 270; do
        $target_exec ./ffmpeg -nostdin -v error -y -display_rotation $angle -i "$scratch/upright.mp4" -c copy \
            "$scratch/rotated.mp4" || fail "cannot rotate the clip"
        same_bytes all "-i $scratch/rotated.mp4" -s 640x360 -pix_fmt rgb24
        totals '10 downloads=10 .* runs=[1-9].* host=0$'
        expect "$log" '^ +upload +360x480 yuv420p' '^ +download +640x360 rgb24' '^ +device .*(transpose|flip)_gpu'
    done
}

# shellcheck disable=SC2086  # a list of arguments
switch_modes() {
    in_mode '' $SMALL -vf hflip
    expect_no "$log" "$TOTALS"
    with AVGPU_FILTERS= in_mode '' $SMALL -vf hflip
    expect_no "$log" "$TOTALS"
    with AVGPU_FILTERS=all in_mode '' $SMALL -vf hflip
    totals 10
    with AVGPU_FILTERS=all in_mode off $SMALL -vf hflip
    expect_no "$log" "$TOTALS"
    with AVGPU_FILTERS=off in_mode ALL $SMALL -vf hflip
    totals 10

    # The graph of a lavfi input is another application's, as far as libavfilter knows.
    same_bytes all '-f lavfi -i testsrc2=s=96x64:d=0.4,hflip'
    totals 10

    try_mode on $SMALL -vf hflip && fail 'a wrong mode was accepted'
    expect "$log" "gpu_filters must be off, auto or all, not 'on'"
    with AVGPU_FILTERS=1 try_mode '' $SMALL -vf hflip && fail 'a wrong variable was accepted'
    expect "$log" "AVGPU_FILTERS must be off, auto or all, not '1'"
}

# A command finds a substitute by its instance name, and by the name of its original.
switch_commands() {
    in_mode off -f lavfi -i testsrc2=s=96x64:d=0.4 -vf crop=48:32:0:0,hflip,scale=40:24
    mv "$scratch/off" "$scratch/unchanged"
    for command in 'crop@window x 20' 'crop y 10' 'hflip enable 0' 'Parsed_hflip_2 enable 0' 'all x 8' \
        'scale w 64'; do
        same_bytes all "$SMALL" -vf "sendcmd=c='0.2 $command',crop@window=48:32:0:0,hflip,scale=40:24" -noautoscale
        totals '10 downloads=10 '
        ! cmp -s "$scratch/unchanged" "$scratch/all" || fail "'$command' has no effect"
    done
}

# With the switch off, FFmpeg's conversions follow the twins beside them, and a named scale does not.
# shellcheck disable=SC2046,SC2086  # lists of arguments
switch_conversions() {
    for options in '-vf format=rgb24,unsharp_gpu' '-vf hflip_gpu -pix_fmt bgra' '-vf hflip_gpu,fps=25 -s 48x32'; do
        in_mode off $SMALL $(echo "$options" | sed 's/_gpu//')
        in_mode '' $SMALL $options
        must_equal "$scratch/off" "$scratch/default" "$options differs from its CPU form"
        totals '10 downloads=10 .* host=0$'
        expect "$log" '^ +device +(auto_scale_|scaler_out_).*: scale_gpu'
    done
    in_mode '' $SMALL -vf hflip_gpu,scale=48:32
    expect "$log" '^ +CPU +Parsed_scale_1: the switch is off'
    in_mode '' $SMALL -vf hflip_gpu,negate -s 48x32
    expect "$log" '^ +CPU +scaler_out_.*: the switch is off'
}

# What a twin refuses stays with its original, in mid-run too.
switch_refusal() {
    same_bytes all "$TOO_WIDE" -vf hflip,gblur,crop=64:2
    expect "$log" 'is too large' 'So gblur stays on the CPU' '^ +CPU +Parsed_gblur_1: its twin refuses'
    totals '2 downloads=2 '
}

# shellcheck disable=SC2086  # a list of arguments
switch_no_driver() {
    export VK_ICD_FILENAMES="$scratch/none" VK_DRIVER_FILES="$scratch/none" OCL_ICD_VENDORS="$scratch"
    unset OCL_ICD_FILENAMES
    for AVGPU_DEVICE in auto "$AVGPU_DEVICE"; do
        same_bytes auto "$LARGE" -vf unsharp
        stays_on_cpu 'there is no real GPU'
    done
    in_mode auto $LARGE -vf unsharp -v warning
    [ ! -s "$log" ] || fail "auto complains: $(cat "$log")"

    # It is said once, however many graphs there are.
    in_mode auto $LARGE -v repeat+info -vf unsharp -f null - -vf gblur
    [ "$(grep -c 'auto finds no GPU' "$log")" = 1 ] || fail "not said once: $(cat "$log")"

    try_mode all $LARGE -vf unsharp && fail 'all ran without a device'
    grep -q "No usable GPU device matches" "$log" || fail "all does not name the cause: $(cat "$log")"
    same_bytes all "$LARGE" -vf dilation
}

# shellcheck disable=SC2086  # a list of arguments
switch_software() {
    pose_as software
    same_bytes auto "$LARGE" -vf unsharp
    stays_on_cpu 'there is no real GPU'

    # A software device that a named twin has opened is no reason for more.
    in_mode auto $LARGE -vf hflip_gpu,unsharp
    expect "$log" '^ +device +Parsed_hflip_gpu_0' '^ +CPU +Parsed_unsharp_1: there is no real GPU'

    try_mode off $SMALL -vf hflip_gpu=device=gpu && fail 'a software device passed for a GPU'
    expect "$log" "No usable GPU device matches 'gpu'"
    pose_as gpu
    in_mode off $SMALL -vf "hflip_gpu=device=gpu/$AVGPU_DEVICE"
    totals 10
}

switch_auto() {
    pose_as gpu
    same_bytes auto "$LARGE" -vf unsharp
    totals '3 downloads=3 '
    same_bytes auto "$LARGE" -vf crop=320:180
    stays_on_cpu 'it costs less than the transfers'
    same_bytes auto "$SMALL" -vf unsharp
    stays_on_cpu 'it costs less than the transfers'

    # A cheap filter pays between two costly ones, and not beyond a filter without a twin.
    same_bytes auto "$LARGE" -vf unsharp,vflip,gblur,dilation,vflip
    totals '3 downloads=3 '
    expect "$log" '^ +device +Parsed_vflip_1' '^ +CPU +Parsed_dilation_3: it has no twin' \
        '^ +CPU +Parsed_vflip_4: it costs less'

    same_bytes auto "$LARGE" -vf scale=sws_dither=ed,format=rgb8
    stays_on_cpu 'no device can do this conversion'
}

# hflip saves less than a copy to pinned memory costs, and more than the transfers.
switch_auto_pinned() {
    pose_as gpu
    make_clip large.mp4 1280x720 0.12
    same_bytes auto '-f lavfi -i testsrc2=s=1280x720:d=0.12' -vf hflip
    stays_on_cpu 'it costs less than the transfers'
    same_bytes auto "-stream_loop -1 -i $scratch/large.mp4" -vf hflip,trim=end_frame=3
    totals '[1-9]'
}

# Each of these says in another way that the job is short.
switch_auto_length() {
    pose_as gpu
    make_clip short.mp4 640x360 0.12
    $target_exec ./ffmpeg -nostdin -v error -i "$scratch/short.mp4" -frames:v 1 "$scratch/still.png" ||
        fail 'cannot make a picture'
    endless='-f lavfi -i testsrc2=s=640x360'
    for job in "-i $scratch/short.mp4" "-i $scratch/still.png" "-t 0.1 $endless" "$endless -t 0.1" \
        "$endless -frames:v 1"; do
        same_bytes auto "$job" -vf unsharp
        stays_on_cpu 'the job is too short'
    done
    same_bytes auto "-stream_loop -1 -i $scratch/short.mp4" -vf unsharp,trim=end_frame=3
    totals '[1-9]'
}

switch_auto_gives_way() {
    pose_as gpu
    with ROOM=100000 same_bytes auto "$LARGE" -vf unsharp,scale=320:180
    stays_on_cpu 'the GPU cannot be used'
    expect "$log" 'auto cannot use the GPU \(Cannot allocate memory\)'
    for call in 0 1 2 3 4 5; do
        with LOSE_AT=$call same_bytes auto "$LARGE" -vf yadif,unsharp,scale=320:180
        stays_on_cpu '(the GPU cannot be used|there is no real GPU)'
    done
    same_bytes auto "$TOO_WIDE" -vf gblur
    stays_on_cpu 'its twin refuses'
}

# shellcheck disable=SC2086  # a list of arguments
switch_older_host() {
    try_mode all $SMALL -vf hflip && fail 'all was accepted'
    expect "$log" 'gpu_filters=all needs FFmpeg 9.0'
    same_bytes auto "$LARGE" -vf unsharp
    stays_on_cpu 'the switch needs FFmpeg 9.0'
}
