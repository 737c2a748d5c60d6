# The tests that only tests/drivers runs. Its launcher, in $target_exec, chooses the driver.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

DRIVER_CASES=300

drivers_check() {
    run avgpu check >"$log" 2>&1 || fail "$(cat "$log")"
    expect "$log" "^On $AVGPU_DEVICE/0" '^[1-9][0-9]+ passed, 0 failed$'
}

drivers_cases() {
    run tests/gpu/api/differential 1 $DRIVER_CASES >"$scratch/got" || fail "the differential test failed"
    originals_differ && return
    head -n $DRIVER_CASES "$base/gpu/ref/differential" | diff - "$scratch/got" >&2
}

# Under a DRM shim no kernel runs, so only the validation layer can judge.

# validated COMMAND...: leaves the program's messages and the layer's reports in $log.
validated() {
    # shellcheck disable=SC2086  # a command and its arguments
    VK_INSTANCE_LAYERS=VK_LAYER_AVGPU_timelines:VK_LAYER_KHRONOS_validation \
        VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=true \
        timeout -s KILL 60 $target_exec "$@" >"$log" 2>&1 || fail "$* failed: $(tail -n 40 "$log")"
}

# shim_filter GRAPH [OPTION...]
shim_filter() {
    graph=$1
    shift
    validated ./ffmpeg -nostdin -v verbose "$@" -f lavfi -i testsrc2=s=320x240:d=2 -filter_complex "$graph" -f null -
    expect "$log" 'vulkan/.*RADV.* runs=[1-9]'
}

must_validate() {
    shim_filter "$@"
    expect_no "$log" "$VALIDATION_REPORT"
}

drivers_shim_precompile() {
    validated ./avgpu precompile "--cache-dir=$scratch/cache"
    expect "$log" 'RADV.*: compiled=[1-9][0-9]+ cached=0'
    expect_no "$log" "$VALIDATION_REPORT"
}

drivers_shim_graphs() {
    must_validate "$CHAIN"
    expect "$log" 'upload on queue 0\.0.* compute on queue 1\.0.* download on queue 1\.1'
    must_validate 'gblur_gpu,avgblur_gpu=async_depth=1,scale_gpu=100:60,format=rgb24'
    must_validate 'w3fdif_gpu,split[a][b];[a]sobel_gpu,negate[c];[b]unsharp_gpu[d];[c][d]hstack,hflip_gpu'
    must_validate 'pad_gpu=400:300[a];testsrc2=s=40x20:d=0.04,format=yuva420p[b];[a][b]overlay_gpu=n:n'
}

drivers_shim_uploads() {
    for AVGPU_UPLOAD in shader copy transfer; do
        export AVGPU_UPLOAD
        must_validate "$CHAIN"
    done
}

drivers_shim_hardware() {
    set -- -init_hw_device vulkan=gpu -filter_hw_device gpu
    for format in nv12 p010 yuv420p; do
        must_validate "format=$format,hwupload,bwdif_gpu,scale_gpu=160:120,hwdownload,format=$format" "$@"
    done
    must_validate 'format=nv12,hwupload,scale_gpu=85:47,hwdownload,format=nv12' "$@"
}

# The proof that the tests above can fail: the same graph, without the waits between queues.
drivers_shim_dropped_waits() {
    export TIMELINES_DROP_WAITS=1
    shim_filter "$CHAIN"
    expect "$log" "$VALIDATION_REPORT" 'SYNC-HAZARD-[A-Z]+-RACING-[A-Z]+'
}
