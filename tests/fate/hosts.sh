# Tests of how configure chooses an FFmpeg, with empty releases and stand-ins for apt and curl.
# Each takes the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154,SC2034  # variables of fate-run.sh, lib.sh and source.sh

# release VERSION: makes a source folder, and a tarball of it in the cache.
release() {
    mkdir -p "$scratch/ffmpeg-$1/libavfilter" "$AVGPU_DOWNLOAD_DIR"
    echo "$1" >"$scratch/ffmpeg-$1/RELEASE"
    : >"$scratch/ffmpeg-$1/libavfilter/allfilters.c"
    tarball=$AVGPU_DOWNLOAD_DIR/ffmpeg-$1.tar.xz
    tar -C "$scratch" -cJf "$tarball" "ffmpeg-$1"
    sha256sum <"$tarball" | cut -d ' ' -f 1 >"$tarball.sha256"
}

# go_offline CHECKOUT: apt knows no mirror, and curl gets something else than it asked for.
go_offline() {
    checkout=$1
    export AVGPU_DOWNLOAD_DIR="$PWD/$scratch/downloads" PATH="$PWD/$scratch/bin:$PATH"
    mkdir "$scratch/bin"
    printf '#!/bin/sh\nexit 100\n' >"$scratch/bin/apt-get"
    # shellcheck disable=SC2016  # the stand-in's arguments
    printf '#!/bin/sh\nuntil [ "$1" = -o ]; do shift; done\necho forged >"$2"\n' >"$scratch/bin/curl"
    chmod +x "$scratch/bin/apt-get" "$scratch/bin/curl"
    for tool in apt-get curl; do
        [ "$(command -v $tool)" = "$PWD/$scratch/bin/$tool" ] || fail "the stand-in for $tool is not in place"
    done
}

# unpack [SERIES [SOURCE]]: configure's step. Leaves the release in $scratch/tree/RELEASE.
unpack() {
    # shellcheck disable=SC2016  # for the inner shell
    sh -eu -c 'build=$1 && . "$0/ffbuild/common.sh" && . "$0/ffbuild/source.sh"
        series=${2:-$SUPPORTED_SERIES}
        unpack_ffmpeg "${3:-}" "$build/tree"' "$checkout" "$PWD/$scratch" "$@" 2>"$log"
}

# takes VERSION [SERIES [SOURCE]]
takes() {
    version=$1
    shift
    unpack "$@" || fail "$(cat "$log")"
    expect "$scratch/tree/RELEASE" "^$version\$"
}

hosts_fallback() {
    go_offline "$1"
    unpack && fail "a forged download was taken"
    expect "$log" 'discarding a download of FFmpeg 9.0.2' 'error: could not obtain FFmpeg 9.0 or 8.1 or 7.1'

    release 7.1.99
    takes 7.1.99
    expect "$log" 'Fetching .*9.0.2' 'could not obtain FFmpeg 9.0 or 8.1; using 7.1 instead'
    release 8.1.99
    takes 8.1.99
    expect "$log" 'could not obtain FFmpeg 9.0; using 8.1 instead'
    unpack 9.0 && fail "a series that was asked for fell back"
    expect "$log" 'error: could not obtain FFmpeg 9.0; download ffmpeg-9.0.2'

    release 9.0.99
    takes 9.0.99
    expect_no "$log" 'Fetching|instead'
    takes 7.1.99 7.1
    echo damage >>"$AVGPU_DOWNLOAD_DIR/ffmpeg-9.0.99.tar.xz"
    takes 8.1.99
    expect "$log" 'ignoring .*9.0.99.*checksum is wrong'
}

# configure_refuses PATTERN OPTION...
configure_refuses() {
    message=$1
    shift
    "$checkout/configure" "$@" 2>"$log" && fail "$* was accepted"
    expect "$log" "$message"
}

hosts_refusals() {
    go_offline "$1"
    for known in 7.1.99 8.1.99 9.0.99; do
        release $known
        takes $known '' "$scratch/ffmpeg-$known"
    done
    release 8.0.1
    unpack '' "$scratch/ffmpeg-8.0.1" && fail "8.0 was taken"
    expect "$log" 'is FFmpeg 8.0.1; the series must be 9.0 or 8.1 or 7.1$'
    unpack 8.1 "$scratch/ffmpeg-7.1.99" && fail "7.1 was taken for 8.1"
    expect "$log" 'is FFmpeg 7.1.99; the series must be 8.1$'
    unpack '' "$AVGPU_DOWNLOAD_DIR/ffmpeg-7.1.99.tar.xz" && fail "an unknown tarball was taken"
    expect "$log" 'is not the FFmpeg 9.0.2 or 8.1.2 or 7.1.5 release'

    configure_refuses "'8.0' is not a supported series; those are 9.0 8.1 7.1" --ffmpeg-series=8.0
    configure_refuses 'needs a value' --ffmpeg-series
    configure_refuses 'is FFmpeg 8.0.1' "--graft=$scratch/ffmpeg-8.0.1"
}
