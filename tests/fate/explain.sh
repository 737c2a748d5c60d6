# Tests of avgpu explain.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

. tests/gpu/fate/tool.sh

unset AVGPU_FILTERS
clip=$scratch/clip.mkv work=$scratch/work

# Five frames with sound, and an empty folder for the outputs.
prepare() {
    mkdir "$work"
    run_for_reference -v error -nostdin -f lavfi -i testsrc2=s=64x48:d=0.2 -f lavfi -i sine=d=0.2 \
        -c:v mpeg4 -c:a mp2 "$clip"
}

# explains ARGUMENT...: the command must be explained without a message from ffmpeg or avgpu.
explains() {
    exits 0 explain "$@" </dev/null
    expect_no "$log" '^\[|^avgpu'
}

# prints: the output must be the text on standard input, apart from folders and devices' names.
prints() {
    sed -E "s,$work/,,g; s, on (vulkan|opencl)/.*, on DEVICE," "$out" >"$scratch/got"
    diff - "$scratch/got" >&2 || fail "the explanation is not the expected one"
}

explain_usage() {
    exits 0 explain --help
    expect "$out" '^Usage: avgpu' 'explain \[ffmpeg\]'
    exits 2 explain
    expect "$log" "'explain' needs a command"
    exits 2 explain ffmpeg
    expect "$log" "'explain' needs a command"
    exits 2 explain 'ffmpeg -i in.mp4 out.mp4'
    expect "$log" 'without quotes'
    exits 2 explain --json -i in.mp4 out.mp4
    expect "$log" "'explain' takes no --json"
    exits 2 --device=vulkan explain -i in.mp4 out.mp4
    expect "$log" "'explain' takes no --device"
}

explain_refused() {
    exits 1 explain -f lavfi -i testsrc2=d=0.04 "$scratch/out.nut"
    expect "$log" "'explain' needs FFmpeg 9.0"
    [ ! -e "$scratch/out.nut" ] || fail "the job was run"
}

explain_placement() {
    prepare
    set -- -i "$clip" -vf hflip,negate,fps=50,vflip -s 32x24 "$work/out.nut"
    explains ffmpeg -gpu_filters all "$@"
    prints <<TEXT
Graph for stream 0 of out.nut
With gpu_filters=all:
  upload    64x48 yuv420p, for Parsed_hflip_0
  device    Parsed_hflip_0: hflip_gpu on DEVICE
  download  64x48 yuv420p, for Parsed_negate_1
  CPU       Parsed_negate_1: it has no twin
  CPU       Parsed_fps_2: it touches no pixels
  upload    64x48 yuv420p, for Parsed_vflip_3
  device    Parsed_vflip_3: vflip_gpu on DEVICE
  device    scaler_out_#0:0: scale_gpu on DEVICE
  device    format: it touches no pixels
  download  32x24 yuv420p, for out_#0:0
TEXT
    mv "$out" "$scratch/first"
    with AVGPU_FILTERS=all explains "$@"
    must_equal "$out" "$scratch/first" "the variable has another effect than the option"
    explains /usr/bin/ffmpeg "$@" -gpu_filters all
    must_equal "$out" "$scratch/first" "a path for ffmpeg, or a late option, has an effect"

    # The job itself logs the same.
    run_twins -nostdin -gpu_filters all "$@"
    grep -F -x -f "$out" "$log" >"$scratch/logged"
    grep '^  ' "$out" | diff - "$scratch/logged" >&2 || fail "the job logs something else"

    explains -i "$clip" -vf hflip_gpu,vflip -f null -
    expect "$out" '^With gpu_filters=off' 'device +Parsed_hflip_gpu_0' 'CPU +Parsed_vflip_1: the switch is off'
    explains -gpu_filters auto -i "$clip" -vf hflip -f null -
    expect "$out" '^With gpu_filters=auto' 'CPU +Parsed_hflip_0: it costs less than the transfers'
    explains -gpu_filters all -i "$clip" -vf scale=sws_dither=ed,format=rgb8,hflip -f null -
    expect "$out" 'CPU +Parsed_scale_0: libswscale does it' 'CPU +Parsed_format_1' 'upload +64x48 rgb8'

    need_hardware
    # shellcheck disable=SC2086  # a list of options
    exits 0 explain $hardware -i "$clip" -vf hwupload,hflip_gpu,hwdownload,format=yuv420p -f null -
    expect "$out" 'hardware +Parsed_hwupload_0' 'device +Parsed_hflip_gpu_1' 'hardware +Parsed_hwdownload_2'
}

# crosses UPLOADS DOWNLOADS GRAPH: so many of each are listed, and the job does them for each frame.
crosses() {
    uploads=$1 downloads=$2
    set -- -gpu_filters all -i "$clip" -filter_complex "$3" -an -f null -
    explains "$@"
    listed="$(grep -c '^  upload' "$out") $(grep -c '^  download' "$out")"
    [ "$listed" = "$uploads $downloads" ] || fail "other transfers are listed: $(cat "$out")"
    run_twins -nostdin "$@"
    expect "$log" " uploads=$((5 * uploads)) downloads=$((5 * downloads)) "
}

explain_transfers() {
    prepare
    crosses 1 2 'split[a][b];[a]hflip;[b]vflip'
    crosses 1 1 'hflip,split[a][b];[a]negate;[b]null'
    crosses 1 2 'hflip,split[a][b];[a]negate;[b]vflip'
    crosses 2 1 'split[a][b];[a]hflip[a];[b]negate[b];[a][b]concat,vflip,framestep=2'
}

# Nothing that a command would write is created or changed.
explain_outputs() {
    prepare
    set -- -gpu_filters all -progress "$work/progress" -vstats_file "$work/vstats" \
        -print_graphs_file "$work/graphs" -i "$clip" \
        -vf "hflip,metadata=print:file=$work/metadata,split,psnr=f=$work/psnr" -c:v mpeg4 -pass 1 \
        -passlogfile "$work/pass" -stats_enc_pre "$work/stats" "$work/filtered.avi" \
        -c copy "$work/copied.nut" -frames:v 1 "$work/image%d.pgm" -f ffmetadata "$work/tags" \
        -map 0:v -c:v rawvideo -f segment "$work/segment%d.nut"
    export FFREPORT="file=$work/report"
    explains -y "$@"
    [ -z "$(ls -A "$work")" ] || fail "files were created: $(ls -A "$work")"

    # The job shows which files those are.
    run_twins -nostdin "$@"
    [ "$(find "$work" -type f | wc -l)" -ge 13 ] || fail "the job wrote only $(ls "$work")"
    find "$work" -type f | while read -r file; do echo precious >"$file"; done
    cp -R "$work" "$scratch/before"
    for overwriting in -y -n -stdin; do
        explains $overwriting "$@"
        expect "$out" 'device +Parsed_hflip_0'
        diff -r "$scratch/before" "$work" >&2 || fail "files were changed with $overwriting"
    done
}

explain_shapes() {
    prepare
    explains -i "$clip" -filter_complex '[0:v]split[a][b]' -filter_complex '[b]negate[c]' \
        -map '[a]' -map 0:a -map '[c]' "$work/a.nut" -vf hflip -c:v rawvideo "$work/b.nut" -c copy "$work/c.nut"
    prints <<TEXT
Graph for stream 0 of a.nut, another graph
With gpu_filters=off:
  CPU       Parsed_split_0: it touches no pixels
  CPU       format: it touches no pixels
  CPU       trim_out_fg:1:0: it touches no pixels

Graph for stream 2 of a.nut
With gpu_filters=off:
  CPU       trim_in_(null): it touches no pixels
  CPU       Parsed_negate_0: it has no twin
  CPU       format: it touches no pixels

Graph for stream 0 of b.nut
With gpu_filters=off:
  CPU       Parsed_hflip_0: the switch is off; -gpu_filters all would move it

Stream 0 of c.nut is copied, so it passes no filter.
TEXT
    explains -i "$clip" -vn "$work/sound.wav"
    echo 'The command filters no video.' | prints
    explains -i "$clip" -c copy -f nut -
    echo 'Stream 0 of pipe: is copied, so it passes no filter.' | prints

    # These jobs would never end, or give their first frame only at the end.
    explains -f lavfi -i testsrc2=s=64x48,hflip -f lavfi -i sine -vf reverse -shortest "$work/a.nut"
    expect "$out" 'Parsed_reverse_0' '^The filters within input 0 are not listed'
    explains -filter_complex testsrc2=s=64x48,reverse "$work/a.nut"
    expect "$out" 'Parsed_reverse_1'
    explains -stream_loop -1 -i "$clip" -stream_loop -1 -i "$clip" -filter_complex blend -c:a copy "$work/a.nut"
    expect "$out" 'Parsed_blend_0: it has no twin'

    # This one has no frame at all.
    explains -ss 9 -i "$clip" -vf negate "$work/a.nut"
    expect "$out" 'Parsed_negate_0'
    [ -z "$(ls -A "$work")" ] || fail "files were created: $(ls -A "$work")"
}

# refuses STATUS PATTERN ARGUMENT...
refuses() {
    refusal=$1 message=$2
    shift 2
    exits "$refusal" explain "$@" </dev/null
    expect "$log" "$message"
    [ ! -s "$out" ] || fail "a failing command was explained: $(cat "$out")"
}

explain_errors() {
    prepare
    refuses 1 'No such file' -i "$scratch/none.nut" "$work/a.nut"
    refuses 1 "No such filter: 'hflop'" -i "$clip" -vf hflop "$work/a.nut"
    refuses 1 'Invalid too big or non positive size' -i "$clip" -vf crop=99:99 "$work/a.nut"
    refuses 1 "Unrecognized option 'nonesuch'" -nonesuch 1 -i "$clip" "$work/a.nut"
    refuses 1 'must be off, auto or all' -gpu_filters on -i "$clip" "$work/a.nut"
    refuses 1 'At least one output file' -i "$clip"
    refuses 1 'same as Input' -i "$clip" "$clip"
    refuses 1 'with -dec cannot be explained' -i "$clip" -map 0:v -c:v mpeg4 -f null - -dec 0:0 \
        -filter_complex '[dec:0]hflip[v]' -map '[v]' "$work/a.nut"
    refuses 1 'ffmpeg has failed on this command' -v quiet -i "$clip" -vf hflop "$work/a.nut"
    run avgpu explain -i "$clip" "$work/a.nut" >/dev/full 2>"$log" && fail "a failed write went unnoticed"
    expect "$log" 'Cannot write'

    export VK_ICD_FILENAMES="$scratch/none" VK_DRIVER_FILES="$scratch/none" OCL_ICD_VENDORS="$scratch"
    unset OCL_ICD_FILENAMES AVGPU_DEVICE
    refuses 3 'No usable GPU device' -gpu_filters all -i "$clip" -vf hflip "$work/a.nut"
    [ -z "$(ls -A "$work")" ] || fail "files were created: $(ls -A "$work")"

    cp avgpu "$work"
    with tool="$work/avgpu" refuses 1 "Cannot run .*work/ffmpeg: No such file" -i "$clip" -f null -
}
