# The kernels under Oclgrind's checks of bounds, races and calls.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# Oclgrind 21.10 cannot run the hints that LLVM makes of restrict, and its integer min, max and
# clamp get a vector with a scalar wrong. At its default, -Oz, it also gets unsharp wrong.
OCLGRIND_OPTIONS='-Drestrict= -Dclamp(v,a,b)=min(max(v,a),b)'
for f in min max; do OCLGRIND_OPTIONS="$OCLGRIND_OPTIONS -D$f(a,b)=$f(a,(__typeof__(a))(b))"; done

# simulate PROGRAM ARGUMENT...: leaves its messages and Oclgrind's reports in $log. The oclgrind
# program only preloads a library, which calls to the loader pass by; so its driver is used instead.
simulate() {
    command -v oclgrind >/dev/null || skip "no Oclgrind"
    preloaded=$(oclgrind printenv LD_PRELOAD)
    preloaded=${preloaded%%:*}
    mkdir "$scratch/vendors"
    echo "${preloaded%.so}-icd.so" >"$scratch/vendors/oclgrind.icd"
    unset OCL_ICD_FILENAMES OCLGRIND_LOG OCLGRIND_QUICK
    export OCL_ICD_VENDORS="$scratch/vendors/" AVGPU_DEVICE=opencl/Oclgrind AVGPU_CACHE_DIR='' \
        OCLGRIND_BUILD_OPTIONS="$OCLGRIND_OPTIONS" OCLGRIND_NUM_THREADS=1 OCLGRIND_MAX_ERRORS=20 \
        OCLGRIND_CHECK_API=1 OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1
    run "$@" >"$log" 2>&1 || fail "$(tail -n 40 "$log")"
}

# said_nothing_but PATTERN: any other line is a report, but for the compiler's count of its warnings.
said_nothing_but() {
    if grep -v -E -B 1 -m 16 -e "$1" -e '^[0-9]+ warnings? generated' "$log" >&2; then
        fail "Oclgrind reports faults"
    fi
}

# said_only PATTERN: the same for a program that must say something.
said_only() {
    expect "$log" "$1"
    said_nothing_but "$1"
}

# Unoptimised, so that a load counts even if nothing uses its result.
oclgrind_kernels() {
    OCLGRIND_OPTIONS="$OCLGRIND_OPTIONS -O0 -Dalways_inline=noinline"
    simulate tests/gpu/api/oclgrind kernels
    said_only '^[a-z0-9_]+ [0-9]+x[0-9]+ .*_gpu'
}

oclgrind_differential() {
    OCLGRIND_OPTIONS="$OCLGRIND_OPTIONS -O2"
    simulate tests/gpu/api/oclgrind_differential 1 "${OCLGRIND_CASES:-30}"
    said_only '^[0-9]+ [0-9a-f]+ [0-9a-f]+$|refused, 0 failed$'
}

# The checks are on, and see a single word past the size that was asked for.
oclgrind_faulty() {
    simulate tests/gpu/api/oclgrind faulty
    expect "$log" 'Invalid write of size 4 at global' 'data race at local'
}
