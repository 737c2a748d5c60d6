# Read by FFmpeg's fate-run.sh before each of our tests.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh

. tests/gpu/fate/filters.sh
. tests/gpu/fate/behaviour.sh
. tests/gpu/fate/hardware.sh
. tests/gpu/fate/program.sh

fail() {
    echo "$*" >&2
    exit 1
}

# with VARIABLE=VALUE COMMAND...: also for a function.
with() (export "${1?}" && shift && "$@")

# expect FILE PATTERN...: each extended regular expression must be found.
expect() {
    expect_in=$1 && shift
    for pattern; do
        grep -q -E -e "$pattern" "$expect_in" || fail "'$pattern' is not in $expect_in: $(cat "$expect_in")"
    done
}

host_major=$(cut -d . -f 1 "$base/../RELEASE")

# Before 9.0, some originals give other bytes than their twins must.
originals_differ() { [ "$host_major" -lt 9 ]; }

# comparable GRAPH: there, yadif takes the place of bwdif in a graph that also runs on the CPU.
comparable() {
    if originals_differ; then printf '%s\n' "$1" | sed -E 's/bwdif(_gpu)?/yadif\1=1/g'; else printf '%s\n' "$1"; fi
}

# For tests that count programs: a discrete GPU would build one more, to upload with.
only_filters_compile() { export AVGPU_UPLOAD=copy; }

# skip REASON: ends the test without a verdict, which CI does not accept.
skip() {
    [ -z "${CI:-}" ] || fail "CI must not skip tests: $*"
    echo "$*" >"$outfile.skip"
    exit 1
}

# Runs ffmpeg with twins, whose log is left in $log, and checks that the device did the work.
# With GEN=1 it runs the originals instead, in the way that defines the right result.
run_twins() {
    if [ "$gen" != no ]; then
        for argument; do
            shift
            set -- "$@" "$(printf '%s\n' "$argument" |
                sed -E 's/_gpu//g; s/(:flags=[a-z]+)/\1+accurate_rnd+bitexact/g')"
        done
        $target_exec ./ffmpeg -filter_threads 1 "$@" -cpuflags 0
        return
    fi
    $target_exec ./ffmpeg -v verbose "$@" 2>"$log" || fail "ffmpeg failed: $(cat "$log")"
    expect "$log" "$AVGPU_DEVICE/.* uploads=[1-9][0-9]* downloads=[1-9].* runs=[1-9]"
}

# Takes the place of the function through which FATE's helpers run programs.
run() {
    program=$1 && shift
    if [ "$program" = ffmpeg ]; then run_twins "$@"; else $target_exec "./$program" "$@"; fi
}

# gpu_test BACKEND COMMAND...
gpu_test() {
    AVGPU_DEVICE=$1 AVGPU_CACHE_DIR=$PWD/tests/data/gpu-cache
    export AVGPU_DEVICE AVGPU_CACHE_DIR
    unset AVGPU_ASYNC_DEPTH AVGPU_PRECOMPILE AVGPU_TRACE AVGPU_UPLOAD
    shift

    [ "$gen" = no ] || ! originals_differ || { echo "GEN=1 needs FFmpeg 9.0" >&3 && exit 1; }
    scratch=$outfile.tmp && log=$scratch/log
    rm -rf "$scratch" "$outfile.skip" && mkdir "$scratch"
    ("$@") && rm -rf "$scratch" && return

    # A failure under GEN=1 must not become the reference.
    [ "$gen" = no ] || { cat "$errfile" >&3 && exit 1; }
    [ -e "$outfile.skip" ] ||
        (grep -q -E "No usable GPU device matches '(vulkan|opencl)'" "$errfile" && skip "no device")
    [ -e "$outfile.skip" ] || return 1
    echo "SKIP    $test ($(cat "$outfile.skip"))" >&3
    [ ! -f "$ref" ] || { cat "$ref" >"$outfile"; }
}
