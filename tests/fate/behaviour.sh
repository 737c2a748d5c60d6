# Tests that judge for themselves.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

VALIDATION_REPORT='Validation|VUID|SYNC-'

# filter_pattern SIZE GRAPH [OPTION...]: prints checksums, and leaves the log in $log.
filter_pattern() {
    size=$1 graph=$2
    shift 2
    $target_exec ./ffmpeg -nostdin -v verbose -f lavfi -i "testsrc2=s=$size:d=0.4" -vf "$graph" "$@" \
        -f framecrc - 2>"$log"
}

must_filter() { filter_pattern "$@" || fail "ffmpeg failed: $(cat "$log")"; }

# must_give FILE SIZE GRAPH: the frames must be those whose checksums are in the file.
must_give() {
    must_filter "$2" "$3" >"$log.frames"
    must_equal "$log.frames" "$1" "$3 gives other frames"
}

# must_refuse GRAPH PATTERN...: ffmpeg must end with an error, and not by a signal.
must_refuse() {
    filter_pattern 64x48 "$1" >/dev/null && fail "$1 was accepted"
    refusal_status=$?
    # A signal gives 128 and its number. An error gives 256 less its own, or 1.
    if [ $refusal_status -gt 128 ] && [ $refusal_status -le 159 ]; then
        fail "$1 ended by signal $((refusal_status - 128))"
    fi
    shift
    if [ -z "${no_driver:-}" ]; then
        expect_no "$log" "No usable GPU device matches '$AVGPU_DEVICE'"
    fi
    expect "$log" "$@"
}

program_cache() {
    only_filters_compile
    AVGPU_CACHE_DIR=$scratch/new/cache
    must_filter 320x240 "$CHAIN" >"$scratch/cold"
    expect "$log" 'compiled=7 cached=0 '
    must_give "$scratch/cold" 320x240 "$CHAIN"
    expect "$log" 'compiled=0 cached=7 '
    for size in 66x38 200x120 4000x64; do
        must_filter $size "$CHAIN" -frames:v 1 >/dev/null
        expect "$log" 'compiled=0 cached=7 '
    done

    # A damaged entry is a miss, and is replaced.
    entry=$(find "$AVGPU_CACHE_DIR" -type f | head -n 1)
    printf 'damage' | dd of="$entry" bs=1 seek=40 conv=notrunc 2>/dev/null
    must_give "$scratch/cold" 320x240 "$CHAIN"
    expect "$log" 'compiled=1 cached=6 '
    must_filter 320x240 "$CHAIN" >/dev/null
    expect "$log" 'compiled=0 cached=7 '

    export XDG_CACHE_HOME="$PWD/$scratch/xdg"
    for AVGPU_CACHE_DIR in '' "$entry/not-a-folder"; do
        must_filter 64x48 w3fdif_gpu >/dev/null
        expect "$log" 'compiled=1 cached=0 '
    done
    [ ! -e "$XDG_CACHE_HOME/avgpu" ] || fail "an empty AVGPU_CACHE_DIR wrote files"
    unset AVGPU_CACHE_DIR
    must_filter 64x48 w3fdif_gpu >/dev/null
    [ -n "$(find "$XDG_CACHE_HOME/avgpu" -type f)" ] || fail "nothing under XDG_CACHE_HOME"
}

no_driver() {
    export VK_ICD_FILENAMES="$scratch/none" VK_DRIVER_FILES="$scratch/none" OCL_ICD_VENDORS="$scratch"
    unset OCL_ICD_FILENAMES
    no_driver=expected api=$AVGPU_DEVICE
    for AVGPU_DEVICE in "$api" auto; do
        must_refuse yadif_gpu "No usable GPU device matches '$AVGPU_DEVICE'" "$api: .*\. Install .*(mesa|pocl)"
    done
}

refusals() {
    must_refuse "yadif_gpu=device=$AVGPU_DEVICE/nonesuch" "$AVGPU_DEVICE/0: "
    must_refuse yadif_gpu=device=cuda "'cuda' is not a device"
    must_refuse scale_gpu=8:4,bwdif_gpu 'less than 3 columns or 4 lines'
    must_refuse 'convolution_gpu=1m=1|2|3' '1m has 3 weights, but needs 9, 25 or 49'
    must_refuse scale_gpu=n:20 'not valid in init eval_mode'
    must_refuse scale_gpu=1e30:20 "width '1e30' gives"
    if [ "$host_major" -lt 8 ]; then # later ones leave these to libswscale
        must_refuse scale_gpu=20:20:gamma=1 'cannot do gamma'
        must_refuse format=yuva420p,scale_gpu=alphablend=checkerboard,format=yuv420p 'cannot do alphablend'
        must_refuse scale_gpu=in_primaries=bt709:out_primaries=bt2020 'cannot do a conversion of primaries'
        must_refuse scale_gpu=in_transfer=smpte2084:out_transfer=bt709 'cannot do a conversion of primaries'
    fi
    with AVGPU_ASYNC_DEPTH=many must_refuse yadif_gpu "AVGPU_ASYNC_DEPTH must be .* not 'many'"
    with AVGPU_PRECOMPILE=yes must_refuse yadif_gpu "must be 0 or 1, not 'yes'"
    with AVGPU_TRACE="$scratch/no/folder" must_refuse yadif_gpu 'Cannot write the trace'
}

# Every frame shows on every track, and passes the stages in order on the one clock.
trace_file() {
    export AVGPU_TRACE="$scratch/trace.json"
    must_filter 320x240 "convolution_gpu=$SHARPEN" >/dev/null
    [ "$(head -n 1 "$AVGPU_TRACE")$(tail -n 1 "$AVGPU_TRACE")" = '{"traceEvents":[]}' ] || fail "not whole"
    sed -n 's/^{"ph":"X".*"name":"\([^"]*\)","ts":\([0-9.]*\),"dur":\([0-9.]*\),.*/\1,\2,\3/p' "$AVGPU_TRACE" |
        awk -F , '
            { n = count[$1]++; start[$1, n] = $2; end[$1, n] = $2 + $3 }
            END {
                if (count["host copy"] != 10 || count["upload"] != 11 ||
                    count["convolution"] != 10 || count["download"] != 10)
                    exit 1
                slack = 200 # microseconds, for the estimate of the clocks
                for (i = 0; i < 10; i++)
                    if (end["host copy", i] > start["upload", i + 1] + slack ||
                        end["upload", i + 1] > end["convolution", i] ||
                        end["convolution", i] > end["download", i])
                        exit 1
            }' || fail "wrong events: $(cat "$AVGPU_TRACE")"
}

option_tables() {
    must_run tests/gpu/api/options tables | sort >"$scratch/checked"
    list_twins | sort >"$scratch/twins"
    diff "$scratch/twins" "$scratch/checked" >&2 || fail "not every twin's options were checked"
}

list_twins() {
    $target_exec ./ffmpeg -v error -filters >"$scratch/filters" || fail "ffmpeg cannot list its filters"
    expect "$scratch/filters" ' scale_gpu '
    awk '$2 ~ /_gpu$/ && $2 !~ /^(deinterlace|program|tonemap)_gpu$/ { print $2 }' "$scratch/filters"
}

# least_options FILTER: prints those without which it does not start.
least_options() {
    case $1 in
    ass_gpu | subtitles_gpu) echo tests/gpu/fate/words.ass ;;
    colorspace_gpu) echo all=bt709:iall=bt470bg ;;
    drawtext_gpu) echo text=A ;;
    program_gpu) echo doc/gpu/examples/levels.kernel ;;
    esac
}

validation_layer() {
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true \
        VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=true
    with VK_LOADER_DEBUG=layer must_filter 64x48 yadif_gpu >/dev/null
    grep -q -i 'insert.* layer.*VK_LAYER_KHRONOS_validation' "$log" || skip "no validation layer"

    # The layer reports on standard output.
    for arguments in 'differential 1 300' 'context ordering' 'context uploads' 'hardware surfaces' \
        'hardware two-planes-surfaces'; do
        # shellcheck disable=SC2086  # a program and its arguments
        run tests/gpu/api/$arguments >"$scratch/said" 2>&1 || fail "$arguments: $(tail -n 40 "$scratch/said")"
        expect_no "$scratch/said" "$VALIDATION_REPORT"
    done
    with AVGPU_TRACE="$scratch/trace.json" must_filter 1280x720 "$CHAIN" >"$scratch/said"
    expect_no "$scratch/said" "$VALIDATION_REPORT"
    expect_no "$log" "$VALIDATION_REPORT"
}

# Both back ends give the same bytes, and a graph may use two devices.
back_ends_agree() {
    for AVGPU_DEVICE in vulkan opencl; do
        must_run tests/gpu/api/differential 5000 600 >"$scratch/$AVGPU_DEVICE"
    done
    must_equal "$scratch/vulkan" "$scratch/opencl" "the back ends give other bytes"
    must_filter 320x240 "$CHAIN" >"$scratch/one"
    must_give "$scratch/one" 320x240 "$CHAIN:device=vulkan"
    expect "$log" 'opencl/.* uploads=10 downloads=20 ' 'vulkan/.* uploads=20 downloads=20 '
}
