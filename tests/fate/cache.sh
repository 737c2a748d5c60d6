# Tests of the program cache.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

cache_api() {
    tester=$PWD/tests/gpu/api/cache
    cd "$scratch" && $target_exec "$tester" "$1"
}

# filter_with TOTALS: two programs must give the originals' frames.
filter_with() {
    must_give "$scratch/want" 64x48 hflip_gpu,sobel_gpu
    expect "$log" "$1"
}

only_filters_compile
AVGPU_CACHE_DIR=$scratch/new/cache
must_filter 64x48 hflip,sobel -cpuflags 0 >"$scratch/want"

cache_cold_crowd() {
    for process in $(seq 16); do
        with log="$log.$process" filter_with ' compiled=' &
    done
    wait
    [ "$(find "$AVGPU_CACHE_DIR" -type f | wc -l)" = 2 ] || fail "$(ls -l "$AVGPU_CACHE_DIR")"
    filter_with 'compiled=0 cached=2'
}

cache_recovery() {
    filter_with 'compiled=2 cached=0'
    set +f
    set -- "$AVGPU_CACHE_DIR"/*
    mv "$1" "$2" || fail "the cache does not hold two entries"
    mkfifo "$1" || fail "cannot put a pipe in an entry's place"
    filter_with 'compiled=2 cached=0'
    filter_with 'compiled=0 cached=2'

    # A right checksum, and a binary that the driver cannot use.
    for entry; do
        key=$(basename "$entry" .avgpu)
        for byte in $(printf '%s\0nonsense' "$key" | sha256sum | cut -c 1-64 | fold -w 2); do
            printf %b "\\0$(printf %o "0x$byte")"
        done >"$entry"
        printf nonsense >>"$entry"
    done
    # Vulkan's drivers ignore what they cannot use, and do not say so.
    [ "$AVGPU_DEVICE" = vulkan ] || filter_with 'compiled=2 cached=0'
    filter_with 'compiled=0 cached=2'
}

cache_unusable() {
    filter_with 'compiled=2 cached=0'
    chmod o+w "$AVGPU_CACHE_DIR"
    filter_with 'compiled=2 cached=0'
    [ "$(grep -c 'Not using the program cache .*other users can write' "$log")" = 1 ] ||
        fail "not one warning: $(cat "$log")"
    with AVGPU_CACHE_SIZE=1MB must_refuse hflip_gpu "AVGPU_CACHE_SIZE must be .* not '1MB'"

    # The drivers' own caches stay where they are.
    export POCL_CACHE_DIR="${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-${HOME:-$scratch}/.cache}/pocl/kcache}"
    unset AVGPU_CACHE_DIR XDG_CACHE_HOME HOME
    filter_with 'compiled=2 cached=0'
}
