# Tests of limits, and of extreme names.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

levels=doc/gpu/examples/levels.kernel

limits_depth() {
    must_filter 64x48 hflip_gpu=async_depth=32 >/dev/null
    expect "$log" 'with async_depth=32'
    with AVGPU_ASYNC_DEPTH=32 must_filter 64x48 hflip_gpu >/dev/null
    expect "$log" 'with async_depth=32'
    for depth in 33 -1 inf 4294967297 18446744073709551617; do
        must_refuse "hflip_gpu=async_depth=$depth" "'async_depth' out of range \[0 - 32\]"
        with AVGPU_ASYNC_DEPTH=$depth must_refuse hflip_gpu "from 1 to 32, not '$depth'"
    done
    must_refuse hflip_gpu=async_depth=nan 'Unable to parse .*"nan"'
}

limits_kernel_size() {
    need_compiler
    { cat $levels && yes ''; } | head -c 1048576 >"$scratch/long.kernel"
    same_frames gray "program_gpu=$scratch/long.kernel" null
    echo >>"$scratch/long.kernel"
    must_refuse "program_gpu=$scratch/long.kernel" 'at most 1048576 bytes'
    must_refuse program_gpu=/dev/zero 'at most 1048576 bytes'
}

# holds FILE FORMAT: what printf makes of FORMAT is there, byte for byte.
# shellcheck disable=SC2059
holds() { LC_ALL=C grep -a -q -F -e "$(printf "$2")" "$1" || fail "'$2' is not in $1: $(cat "$1")"; }

limits_names() {
    only_filters_compile
    need_compiler
    # A quote, a backslash, controls, a letter, a stray byte, a surrogate, an overlong zero, and a
    # sequence that is cut short.
    odd=$(printf 'a"b\\c\nd\033e\303\251f\377g\355\240\200h\300\200i\342\202')
    bad='\\ufffd'
    ending="e\303\251f${bad}g$bad$bad${bad}h$bad${bad}i$bad$bad"
    long=x$(printf '%060d' 0 | sed "s/0/$(printf '\303\251')/g")

    export AVGPU_TRACE="$scratch/$odd.json" AVGPU_CACHE_DIR="$scratch/$odd"
    cp $levels "$scratch/$odd.kernel"
    cp $levels "$scratch/$long"
    must_filter 64x48 "program_gpu=$(printf %s "$scratch/$odd.kernel" | sed 's/\\/&&&&/'),program_gpu=$scratch/$long" >/dev/null
    holds "$AVGPU_TRACE" "\"name\":\"a_b_c_d_$ending.kernel@"
    holds "$AVGPU_TRACE" "\303\251$bad@" # names are cut after 80 bytes

    must_run avgpu cache --json >"$scratch/out"
    holds "$scratch/out" '/a\\"b\\\\c\\u000ad\\u001b'"$ending\","
    holds "$scratch/out" '"entries": 2,'
    run avgpu check --json "--device=$AVGPU_DEVICE/$odd" >"$scratch/out" 2>"$log" && fail "such a device"
    [ ! -s "$scratch/out" ] || fail "a failure printed $(cat "$scratch/out")"
    holds "$log" "No usable GPU device matches '$AVGPU_DEVICE/a\"b"
}
