# Read by FFmpeg's fate-run.sh before each of our tests.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh

. tests/gpu/fate/filters.sh
. tests/gpu/fate/behaviour.sh
. tests/gpu/fate/hardware.sh
. tests/gpu/fate/program.sh

# fail MESSAGE: fails the test. In a subshell or a pipeline, exit ends only that part, so this also
# leaves a file for gpu_test to find.
fail() {
    echo "$*" >&2
    : >"$failure_mark"
    exit 1
}

# with VARIABLE=VALUE COMMAND...: also for a function.
with() (
    export "${1?}"
    shift
    "$@"
)

# expect FILE PATTERN...: each extended regular expression must be found.
expect() {
    expect_in=$1
    shift
    [ $# != 0 ] || fail "expect has no pattern for $expect_in"
    for pattern; do
        grep -q -E -e "$pattern" "$expect_in" || fail "'$pattern' is not in $expect_in: $(cat "$expect_in")"
    done
}

# expect_no FILE PATTERN: the file must exist, and the extended regular expression must not be found.
expect_no() {
    [ -f "$1" ] || fail "there is no $1"
    if grep -a -m 5 -A 4 -E -e "$2" "$1" >&2; then
        fail "'$2' is in $1"
    fi
}

# must_equal FILE FILE MESSAGE: two empty files would prove nothing, so they fail too.
must_equal() {
    [ -s "$1" ] || fail "$3: $1 is empty"
    cmp "$1" "$2" >&2 || fail "$3"
}

host_major=$(cut -d . -f 1 "$base/../RELEASE")

# Before 9.0, some originals give other bytes than their twins must.
originals_differ() { [ "$host_major" -lt 9 ]; }

# comparable GRAPH: before 9.0, yadif takes the place of bwdif in a graph that also runs on the CPU.
comparable() {
    if originals_differ; then
        printf '%s\n' "$1" | sed -E 's/bwdif(_gpu)?/yadif\1=1/g'
    else
        printf '%s\n' "$1"
    fi
}

# For tests that count programs: a discrete GPU would build one more, to upload with.
only_filters_compile() { export AVGPU_UPLOAD=copy; }

# skip_even_in_ci REASON: ends the test without a verdict. Only for what another driver of CI tests.
skip_even_in_ci() {
    echo "$*" >"$skip_mark"
    exit 1
}

# skip REASON: ends the test without a verdict, which CI does not accept.
skip() {
    [ -z "${CI:-}" ] || fail "CI must not skip tests: $*"
    skip_even_in_ci "$@"
}

# Runs ffmpeg with the originals in place of the twins, in the way that defines the right result.
run_for_reference() {
    for argument; do
        shift
        set -- "$@" "$(printf '%s\n' "$argument" |
            sed -E 's/_gpu//g; s/(:flags=[a-z]+)/\1+accurate_rnd+bitexact/g')"
    done
    $target_exec ./ffmpeg -filter_threads 1 "$@" -cpuflags 0 || fail "ffmpeg failed with the originals"
}

# Runs ffmpeg with twins, whose log is left in $log, and checks that the device did the work.
# With GEN=1 it runs the originals instead.
run_twins() {
    if [ "$gen" != no ]; then
        run_for_reference "$@"
        return
    fi
    $target_exec ./ffmpeg -v verbose "$@" 2>"$log" || fail "ffmpeg failed: $(cat "$log")"
    expect "$log" "$AVGPU_DEVICE/.* uploads=[1-9][0-9]* downloads=[1-9].* runs=[1-9]"
}

# Takes the place of the function through which FATE's helpers run programs.
run() {
    program=$1
    shift
    if [ "$program" = ffmpeg ]; then
        run_twins "$@"
    else
        $target_exec "./$program" "$@"
    fi
}

must_run() { run "$@" || fail "$* failed with status $?"; }

# Tells whether the test failed for want of a device. Some tests hide the drivers on purpose, so the
# message alone does not show that.
lacked_device() {
    for api in vulkan opencl; do
        grep -q "No usable GPU device matches '$api'" "$errfile" || continue
        if $target_exec ./ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x48:d=0.04 -vf "hflip_gpu=device=$api" \
            -f null - 2>&1 | grep -q "No usable GPU device matches '$api'"; then
            return 0
        fi
    done
    return 1
}

# gpu_test BACKEND COMMAND...
gpu_test() {
    export AVGPU_DEVICE="$1" AVGPU_CACHE_DIR="$PWD/tests/data/gpu-cache"
    unset AVGPU_ASYNC_DEPTH AVGPU_BUDGET AVGPU_CACHE_SIZE AVGPU_FILTERS AVGPU_PRECOMPILE AVGPU_TRACE AVGPU_UPLOAD
    export AVGPU_UNIFIED=0 # so that a software device transfers frames as a discrete GPU does
    shift

    if [ "$gen" != no ] && originals_differ; then
        echo "GEN=1 needs FFmpeg 9.0" >&3
        exit 1
    fi
    scratch=$outfile.tmp
    log=$scratch/log
    failure_mark=$PWD/$outfile.failed
    skip_mark=$PWD/$outfile.skip
    rm -rf "$scratch" "$failure_mark" "$skip_mark"
    mkdir "$scratch"
    if ("$@") && [ ! -e "$failure_mark" ] && [ ! -e "$skip_mark" ]; then
        rm -rf "$scratch"
        return 0
    fi

    # A failure under GEN=1 must not become the reference.
    if [ "$gen" != no ]; then
        cat "$errfile" >&3
        exit 1
    fi
    if [ -z "${CI:-}" ] && lacked_device; then
        echo "no device" >"$skip_mark"
    elif [ -e "$failure_mark" ] || [ ! -e "$skip_mark" ]; then
        rm -f "$skip_mark"
        return 1
    fi
    echo "SKIP    $test ($(cat "$skip_mark"))" >&3
    if [ -f "$ref" ]; then
        cat "$ref" >"$outfile"
    fi
}
