# Tests that judge for themselves.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# filter_pattern SIZE GRAPH [OPTION...]: prints checksums, and leaves the log in $log.
filter_pattern() {
    size=$1 graph=$2 && shift 2
    $target_exec ./ffmpeg -nostdin -v verbose -f lavfi -i "testsrc2=s=$size:d=0.4" -vf "$graph" "$@" \
        -f framecrc - 2>"$log"
}

must_filter() { filter_pattern "$@" || fail "ffmpeg failed: $(cat "$log")"; }

# must_refuse GRAPH PATTERN...
must_refuse() {
    filter_pattern 64x48 "$1" >/dev/null && fail "$1 was accepted"
    shift
    ! grep "No usable GPU device matches '$AVGPU_DEVICE'" "$log" >&2 || [ "${no_driver:-}" ] || exit 1
    expect "$log" "$@"
}

program_cache() {
    only_filters_compile
    AVGPU_CACHE_DIR=$scratch/new/cache
    must_filter 320x240 "$CHAIN" >"$scratch/cold"
    expect "$log" 'compiled=6 cached=0'
    must_filter 320x240 "$CHAIN" | cmp - "$scratch/cold" || return
    expect "$log" 'compiled=0 cached=6'
    for size in 66x38 200x120 4000x64; do
        must_filter $size "$CHAIN" -frames:v 1 >/dev/null
        expect "$log" 'compiled=0 cached=6'
    done

    # A damaged entry is a miss, and is replaced.
    entry=$(find "$AVGPU_CACHE_DIR" -type f | head -n 1)
    printf 'damage' | dd of="$entry" bs=1 seek=40 conv=notrunc 2>/dev/null
    must_filter 320x240 "$CHAIN" | cmp - "$scratch/cold" || return
    expect "$log" 'compiled=1 cached=5'
    must_filter 320x240 "$CHAIN" >/dev/null
    expect "$log" 'compiled=0 cached=6'

    export XDG_CACHE_HOME="$PWD/$scratch/xdg"
    for AVGPU_CACHE_DIR in '' "$entry/not-a-folder"; do
        must_filter 64x48 w3fdif_gpu >/dev/null
        expect "$log" 'compiled=1 cached=0'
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
    must_refuse scale_gpu=8:4,bwdif_gpu 'too small: every plane must be at least 3x4'
    must_refuse 'convolution_gpu=1m=1|2|3' '1m has 3 weights, but needs 9, 25 or 49'
    must_refuse scale_gpu=rw:rh "'rw'.* no reference input"
    must_refuse scale_gpu=n:20 'needs eval=frame'
    must_refuse scale_gpu=1e30:20 "width '1e30' gives"
    must_refuse scale_gpu=20:20:gamma=1 'not support gamma'
    [ "$host_major" -lt 8 ] || must_refuse scale_gpu=20:20:flags=unstable 'not support the flag unstable'
    [ "$host_major" -lt 9 ] || must_refuse scale_gpu=20:20:sws_backends=c 'not support sws_backends'
    must_refuse format=yuva420p,scale_gpu=alphablend=checkerboard,format=yuv420p 'not support alphablend'
    must_refuse scale_gpu=in_primaries=bt709:out_primaries=bt2020 'out_primaries.* not convert'
    must_refuse scale_gpu=in_transfer=smpte2084:out_transfer=bt709 'out_transfer.* not convert'
    with AVGPU_ASYNC_DEPTH=many must_refuse yadif_gpu "AVGPU_ASYNC_DEPTH must be .* not 'many'" || return
    with AVGPU_PRECOMPILE=yes must_refuse yadif_gpu "must be 0 or 1, not 'yes'" || return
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
    run tests/gpu/api/options tables | sort >"$scratch/checked"
    ./ffmpeg -v error -filters | awk '$2 ~ /_gpu$/ && $2 != "program_gpu" { print $2 }' | sort | diff - "$scratch/checked" &&
        expect "$scratch/checked" scale_gpu
}

validation_layer() {
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true \
        VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=true
    with VK_LOADER_DEBUG=layer must_filter 64x48 yadif_gpu >/dev/null || return
    grep -q -i 'insert.* layer.*VK_LAYER_KHRONOS_validation' "$log" || skip "no validation layer"
    {
        run tests/gpu/api/differential 1 300 >/dev/null && run tests/gpu/api/context ordering &&
            run tests/gpu/api/context uploads && run tests/gpu/api/hardware surfaces &&
            with AVGPU_TRACE="$scratch/trace.json" must_filter 1280x720 "$CHAIN" && cat "$log"
    } >"$scratch/said" 2>&1 || fail "$(cat "$scratch/said")"
    ! grep -A 4 -E 'Validation|VUID|SYNC-' "$scratch/said" >&2
}

# Colour conversions have only a bound, but every device must meet it with the same bytes. And a
# graph may use two devices.
back_ends_agree() {
    for AVGPU_DEVICE in vulkan opencl; do
        run tests/gpu/api/differential 5000 600 >"$scratch/$AVGPU_DEVICE" || return
    done
    cmp "$scratch/vulkan" "$scratch/opencl" || return
    must_filter 320x240 "$CHAIN" >"$scratch/one"
    must_filter 320x240 "$CHAIN:device=vulkan" | cmp - "$scratch/one" || return
    expect "$log" 'opencl/.* uploads=10 downloads=20 ' 'vulkan/.* uploads=20 downloads=20 '
}
