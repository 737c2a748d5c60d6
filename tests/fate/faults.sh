# Tests in which drivers and allocations fail. tests/api/faults.c does most of the work.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# The calls that only compiling, timing and uploading by a shader make.
faults_cold() {
    export AVGPU_CACHE_DIR='' AVGPU_TRACE="$scratch/trace" AVGPU_UPLOAD=shader
    run tests/gpu/api/faults calls
}

faults_hardware() {
    need_hardware
    must_run tests/gpu/api/faults hardware
}

# The calls with which a device is closed. Only a loss that these find leaves the job complete.
CLOSING_CALLS='vkQueueWaitIdle|clFinish|clFlush|clEnqueueUnmapMemObject'

# Whenever the device is lost, ffmpeg has written only right frames; and all of them, or it fails.
faults_program() {
    set -- -nostdin -v error -f lavfi -i testsrc2=s=512x352:d=0.2 -flush_packets 1 -f framecrc
    $target_exec ./ffmpeg "$@" -vf hflip - >"$scratch/want" || fail "ffmpeg failed with the original"
    call=0 failures=0
    while :; do
        # shellcheck disable=SC2086  # a command with its options, or nothing
        LOSE_AT=$call timeout 120 $target_exec tests/gpu/api/faulty_ffmpeg "$@" -vf hflip_gpu - >"$scratch/got" 2>"$log"
        status=$?
        expect "$log" ' objects=0$'
        if [ $status = 0 ]; then
            must_equal "$scratch/got" "$scratch/want" "call $call: wrong frames"
            if grep -q struck=0 "$log"; then
                break
            fi
            if grep failed "$log" | grep -v -E "$CLOSING_CALLS" >&2; then
                fail "call $call: the device was lost during the job, but ffmpeg succeeded"
            fi
        else
            failures=$((failures + 1))
            expect "$log" struck=1 'failed.*\(-[0-9]+\)'
            head -c "$(wc -c <"$scratch/got")" "$scratch/want" | cmp - "$scratch/got" >&2 ||
                fail "call $call: wrong frames before the error"
        fi
        call=$((call + 1))
    done
    echo "$call faults, of which $failures failed the job" >&2
    [ $failures != 0 ] || fail "no fault struck"
}
