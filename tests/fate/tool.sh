# Tests of the avgpu program.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

out=$scratch/out tool=avgpu

# exits STATUS ARGUMENT...: leaves the output in $out, and the messages in $log.
exits() {
    wanted_status=$1 status=0
    shift
    run "$tool" "$@" >"$out" 2>"$log" || status=$?
    [ $status = "$wanted_status" ] || fail "$tool $* gave $status, not $wanted_status: $(cat "$out" "$log")"
}

# expect_json PATTERN...: like expect, on the output joined into one line.
expect_json() {
    sed 's/^ *//' "$out" | tr -d '\n' >"$out.line"
    expect "$out.line" "$@"
}

tool_usage() {
    exits 0 --help
    expect "$out" '^Usage: avgpu' precompile 'Exit status'
    exits 0 cache clear --help
    expect "$out" '^Usage: avgpu'
    exits 0 --version
    expect "$out" '^avgpu [0-9]+\.[0-9.]+ \(FFmpeg .+\)$'
    exits 0 --json --version
    expect_json '^\{"avgpu": "[0-9.]+","ffmpeg": "[^"]+"\}$'
    exits 2
    expect "$log" '^Usage: avgpu'
    exits 2 chekc
    expect "$log" "Unknown command 'chekc'"
    exits 2 check --jsn
    expect "$log" "Unknown option '--jsn'"
    exits 2 cache claer
    expect "$log" "Unknown argument 'claer'"
    exits 2 check cache
    expect "$log" "Unknown argument 'cache'"
    exits 2 check --device
    expect "$log" '--device needs a value'
    exits 2 cache --device=vulkan
    expect "$log" "'cache' takes no --device"
    exits 2 check --device cuda
    expect "$log" "'cuda' is not a device"
    exits 2 precompile --cache-dir=
    expect "$log" 'no cache to fill'
    run avgpu --help >/dev/full 2>"$log" && fail "a failed write went unnoticed"
    expect "$log" 'Cannot write'
}

tool_devices() {
    must_filter 64x48 hflip_gpu >/dev/null
    exits 0 devices
    expect "$out" "^$AVGPU_DEVICE/0 +[^ ]" 'queues: +[^ ]' 'up to [1-9][0-9]* MiB'
    [ "$(grep -c 'auto picks' "$out")" = 1 ] || fail "auto must pick one device: $(cat "$out")"

    # The filters agree about auto, and take the spelling.
    picked=$(grep -B 1 'auto picks' "$out" | sed -n '1s/ .*//p')
    for device in auto "$picked"; do
        must_filter 64x48 "hflip_gpu=device=$device" >/dev/null
        expect "$log" "$picked \(.* uploads=10 "
    done
    exits 0 devices --json
    expect_json '^\{"devices": \[\{.*\}\],"missing": \[.*\]\}$' '"max_buffer_size": [1-9][0-9]*[,}]' \
        "\"spelling\": \"$picked\"[^}]*\"auto\": true"
}

tool_filters() {
    others=program_gpu
    [ "$host_major" -lt 9 ] || others="$others deinterlace_gpu tonemap_gpu"
    # shellcheck disable=SC2086  # a list of names
    { list_twins && printf '%s\n' $others; } | LC_ALL=C sort >"$scratch/names"
    exits 0 filters
    cut -d ' ' -f 1 "$out" >"$scratch/listed"
    must_equal "$scratch/listed" "$scratch/names" "avgpu and ffmpeg list different filters"
    expect "$out" '^hflip_gpu +Mirror as hflip does'
    exits 0 filters --json
    expect_json '^\{"filters": \[\{.*\}\]\}$' '\{"name": "hflip_gpu","original": "hflip","description": "Mirror [^"]+"\}'
    for name in $others; do
        expect_json "\"name\": \"$name\",\"original\": null,"
    done
    [ "$(grep -c '"name"' "$out")" = "$(wc -l <"$scratch/names")" ] || fail "filters are missing: $(cat "$out")"
}

tool_no_driver() {
    export VK_ICD_FILENAMES="$scratch/none" VK_DRIVER_FILES="$scratch/none" OCL_ICD_VENDORS="$scratch"
    unset OCL_ICD_FILENAMES AVGPU_DEVICE
    exits 3 devices
    expect "$out" '^(vulkan|opencl) +no device: ' 'Install .*(mesa|pocl)'
    exits 3 devices --json
    expect_json '^\{"devices": \[\],"missing": \[\{"api": .*"advice": '
    exits 3 check
    expect "$log" 'no usable device'
    exits 3 precompile
    expect "$log" "No usable GPU device matches 'auto'"
}

has_filter() { grep -q "define CONFIG_$1_FILTER 1" config_components.h; }

nb_cases=32
if [ "$host_major" -ge 9 ]; then
    nb_cases=55
    for optional in BOXBLUR_GPU DRAWTEXT_GPU HQDN3D_GPU; do
        if has_filter $optional; then
            nb_cases=$((nb_cases + 2))
        fi
    done
fi

# The kernels of this build. Before 9.0, no conversion needs cube or pack.
list_kernels() {
    sed -n 's/^extern .* ff_gpu_kernel_\(.*\);$/\1/p' libavfilter/gpu/embedded/list.c >"$scratch/kernels"
    expect "$scratch/kernels" '^yadif$'
    if [ "$host_major" -ge 9 ]; then
        cat "$scratch/kernels"
    else
        grep -v -x -e cube -e pack "$scratch/kernels"
    fi
}

tool_check() {
    with AVGPU_TRACE="$scratch/trace.json" exits 0 check
    expect "$out" "^On $AVGPU_DEVICE/" '^yadif-10 +passed' "^$nb_cases passed, 0 failed\$"
    for kernel in $(list_kernels); do
        grep -q "\"name\":\"$kernel\"" "$scratch/trace.json" || fail "$kernel did not run"
    done
    exits 0 check --json
    expect_json '"result": "passed","expected": ("[0-9a-f]{8}"),"checksums": \[\1\]' \
        '\],"passed": '"$nb_cases"',"failed": 0,"uncompared": 0,"skipped": 0\}$'
    exits 3 check "--device=$AVGPU_DEVICE/nonesuch"
}

tool_check_fails() {
    tool=tests/gpu/tool/faulty
    exits 1 check --device "$AVGPU_DEVICE" --device "$AVGPU_DEVICE"
    expect "$out" '^wrong +failed .*12345678' '^refused +failed' '^unsteady +failed' '^steady +passed' \
        '^absent +skipped' "^ +$AVGPU_DEVICE/.*: Invalid argument" '^1 passed, 3 failed, 2 skipped$' \
        '^unfit +skipped .the CPU filters cannot'
    exits 1 check --json
    expect_json '"name": "refused"[^}]*"checksums": \[null\]' '"failed": 2,'
}

tool_both() {
    for AVGPU_DEVICE in vulkan opencl; do must_filter 64x48 hflip_gpu >/dev/null; done
    unset AVGPU_DEVICE
    exits 0 check
    expect "$out" '^On vulkan/' '^On opencl/' "^$nb_cases passed, 0 failed\$"
}

tool_precompile() {
    AVGPU_CACHE_DIR=$scratch/new/cache
    exits 0 precompile
    expect "$out" "^$AVGPU_DEVICE/.*: compiled=[1-9][0-9]* cached=0 "
    count=$(sed 's/.*compiled=\([0-9]*\).*/\1/' "$out")
    steps=$(grep -c '^\[' "$log")
    expect "$log" "^\[ 1/$steps\] " "^\[$steps/$steps\] "
    if [ "$steps" -le 20 ] || [ "$count" -lt "$steps" ]; then fail "$steps steps built $count programs"; fi
    exits 0 precompile --json
    expect_json "\"compiled\": 0,\"cached\": $count\}"

    cp -R "$AVGPU_CACHE_DIR" "$scratch/copy" || fail "cannot copy the cache"
    rm -r "$AVGPU_CACHE_DIR"
    AVGPU_CACHE_DIR=$scratch/copy
    chmod -R a-w "$AVGPU_CACHE_DIR"
    trap 'chmod -R u+w "$scratch/copy"' EXIT
    filters=$(list_twins)
    for format in yuv420p yuv420p10 gbrpf32; do
        graph=format=$format
        for filter in $filters; do
            case $filter,$format in
            overlay_gpu,yuv420p10) filter="split[a][b];[a][b]$filter=format=$format" ;;
            overlay_gpu,*) filter="split[a][b];[a][b]$filter" ;;
            scale_gpu,*) filter=$filter=80:60 ;;
            ?stack_gpu,*) filter=split,$filter,scale_gpu=80:60 ;;
            haldclut_gpu,*) filter="split[a][b];[b]crop_gpu=8:8[b];[a][b]$filter" ;;
            colorchannelmixer_gpu,*) filter=format=rgb24,$filter ;;
            *) filter=$filter$(least_options "$filter" | sed 's/./=&/') ;;
            esac
            graph=$graph,$filter,format=$format
        done
        must_filter 64x48 "$graph" -frames:v 2 >/dev/null
        expect "$log" 'compiled=0 cached=[1-9]'
    done

    with AVGPU_UPLOAD=shader must_filter 64x48 hflip_gpu >/dev/null
    expect "$log" 'compiled=0 cached=[1-9]'
    need_hardware
    must_filter_on_hardware 64x48 format=yuv420p,hwupload,hflip_gpu,hwdownload,format=yuv420p >/dev/null
    expect "$log" 'adopted .* compiled=0 cached=[1-9]'

    : >"$scratch/file"
    exits 1 precompile --cache-dir "$scratch/file/cache"
    expect "$log" "$count programs could not be stored"
}

tool_cache() {
    only_filters_compile
    AVGPU_CACHE_DIR=$scratch/cache
    exits 0 cache
    expect "$out" "^Location: $AVGPU_CACHE_DIR\$" ' 0 entries, 0 bytes'
    exits 0 cache clear
    must_filter 64x48 yadif_gpu,hflip_gpu >/dev/null
    bytes=$(find "$AVGPU_CACHE_DIR" -type f -exec cat {} + | wc -c)

    # Only entries count, and only they and their drafts go.
    entry=$(find "$AVGPU_CACHE_DIR" -type f | head -n 1)
    for name in "$entry.backup" "$entry.0123abcd.old" "$AVGPU_CACHE_DIR/notes.avgpu"; do echo mine >"$name"; done
    mkdir "$entry.00000000"
    find "$AVGPU_CACHE_DIR" ! -name '????????????????*.avgpu' | sort >"$scratch/foreign"
    echo draft >"$entry.0123abcd"
    exits 0 cache
    expect "$out" "^Size: +2 entries, $bytes bytes"
    exits 0 cache clear --json
    expect_json "\"entries\": 2,\"bytes\": $bytes,\"cleared\": true\}"
    find "$AVGPU_CACHE_DIR" | sort | diff - "$scratch/foreign" >&2 || fail "other files were deleted, or entries were not"

    exits 1 cache --cache-dir "$entry.backup"
    expect "$log" 'Cannot read the cache .*: Not a directory'
    exits 0 cache --cache-dir= --json
    expect_json '^\{"location": null,"entries": 0,'
    exits 0 cache --json --cache-dir "$(printf 'a"b\\c\nd\303\251e\377f\303')"
    grep -q -F "$(printf '"a\\"b\\\\c\\u000ad\303\251e\\ufffdf\\ufffd",')" "$out" || fail "$(cat "$out")"
}
