# Tests of libavutil/gpu.h by itself.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# The kernels of these tests are compiled at run time.
need_compiler() {
    [ "$AVGPU_DEVICE" = vulkan ] || return 0
    grep -q '^AVGPU_SHADERC *= *yes' ffbuild/avgpu.mak || skip "no GLSL compiler"
}

context_dispatch() {
    need_compiler
    run tests/gpu/api/context_dispatch "$1"
}

context_faults() {
    need_compiler
    run tests/gpu/api/context_faults "$1"
}

# A software device runs commands one after the other, so only the layer sees a missing barrier.
context_validation() {
    need_compiler
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
    export VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true
    export VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=true

    with VK_LOADER_DEBUG=layer run tests/gpu/api/context_dispatch poll >"$log" 2>&1 ||
        fail "$(cat "$log")"
    grep -q -i 'insert.* layer.*VK_LAYER_KHRONOS_validation' "$log" || skip "no validation layer"

    for name in bindings spill fill-and-copy barriers random first-release; do
        run tests/gpu/api/context_dispatch "$name" >>"$scratch/said" 2>&1 ||
            fail "$name: $(cat "$scratch/said")"
    done
    run tests/gpu/api/context_planes padded >>"$scratch/said" 2>&1 || fail "$(cat "$scratch/said")"
    ! grep -A 4 -E 'Validation|VUID|SYNC-' "$scratch/said" >&2
}

# Timers need the feature hostQueryReset. FFmpeg's device has it, and that of own_vulkan has not.
context_untimed() {
    need_hardware
    with AVGPU_TRACE="$scratch/own.json" run tests/gpu/api/own_vulkan 2>"$log" || fail "$(cat "$log")"
    expect "$log" 'The trace will lack .* hostQueryReset'
    expect "$scratch/own.json" traceEvents
    ! grep -q '"ph":"X"' "$scratch/own.json" || fail "the device's work was timed"

    # shellcheck disable=SC2086  # a list of options
    with AVGPU_TRACE="$scratch/ffmpeg.json" \
        must_filter 64x48 hwupload,hflip_gpu,hwdownload,format=yuv420p $hardware >/dev/null
    expect "$scratch/ffmpeg.json" '"ph":"X".*"name":"import"'
}
