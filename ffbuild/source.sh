# Obtains, verifies and unpacks FFmpeg's source. Part of configure.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # $build and $series, the acceptable ones, are configure's

SUPPORTED_SERIES='9.0 8.1 7.1' # newest first

# use_series SERIES: names its pinned release.
use_series() {
    FFMPEG_SERIES=$1
    case $1 in
    9.0) FFMPEG_RELEASE=9.0.2 FFMPEG_SHA256=8c3850283eb25fa026482078a04051e0be17347b09ef81a0849bec15a96e002e ;;
    8.1) FFMPEG_RELEASE=8.1.2 FFMPEG_SHA256=464beb5e7bf0c311e68b45ae2f04e9cc2af88851abb4082231742a74d97b524c ;;
    7.1) FFMPEG_RELEASE=7.1.5 FFMPEG_SHA256=de668509caf9e35e3cd162473441fdb29538c6d96ed080292b3cf9e6fc5d558f ;;
    *) die "FFmpeg '$1' is not a supported series; those are $SUPPORTED_SERIES" ;;
    esac
}

downloads=${AVGPU_DOWNLOAD_DIR:-${XDG_CACHE_HOME:-${HOME:-$build}/.cache}/avgpu-downloads}

sha256() { sha256sum <"$1" | cut -d ' ' -f 1; }

# Prints the path of a cached tarball that is still as it was when it was verified.
from_cache() {
    for file in "$downloads/ffmpeg-$FFMPEG_RELEASE.tar.xz" \
        "$downloads/ffmpeg-$FFMPEG_SERIES"*.tar.xz; do
        [ -f "$file" ] || continue
        case $(sha256 "$file") in
        "$FFMPEG_SHA256" | "$(cat "$file.sha256" 2>/dev/null)") echo "$file" && return ;;
        *) say "warning: ignoring $file, whose checksum is wrong" ;;
        esac
    done
    return 1
}

# admit FILE RELEASE: moves a download into the cache. Only apt, which checks signatures,
# brings releases other than the pinned one.
admit() {
    sum=$(sha256 "$1")
    if [ "$2" = "$FFMPEG_RELEASE" ] && [ "$sum" != "$FFMPEG_SHA256" ]; then
        say "warning: discarding a download of FFmpeg $2 whose SHA-256 is $sum"
        return 1
    fi
    echo "$sum" >"$downloads/ffmpeg-$2.tar.xz.sha256" && mv "$1" "$downloads/ffmpeg-$2.tar.xz"
}

# Runs an apt command on a state of its own in $scratch, leaving the system's alone.
private_apt() {
    tool=$1 && shift
    "$tool" -oDir::Etc::SourceList="$scratch/sources.list" -oDir::Etc::SourceParts="$scratch/none" \
        -oDir::State::Lists="$scratch/lists" -oDir::Cache="$scratch/cache" \
        -oAPT::Sandbox::User="$(id -un)" -oAPT::Get::List-Cleanup=false "$@"
}

# private_suite deb|deb-src SUITE: points that state at a suite of the mirror that apt already uses.
private_suite() {
    have apt-get || return
    # shellcheck disable=SC2016  # apt's own placeholder
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        grep -i debian | grep -v security | head -n 1)
    [ -n "$mirror" ] || return
    mkdir -p "$scratch/lists/partial" "$scratch/cache" "$scratch/none"
    keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    [ -f $keyring ] && signer="[signed-by=$keyring]" || signer=''
    echo "$1 $signer $mirror $2 main" >"$scratch/sources.list"
    private_apt apt-get update -qq >&2
}

from_debian() {
    for suite in sid testing stable oldstable; do
        private_suite deb-src $suite || continue
        say "Fetching FFmpeg $FFMPEG_SERIES from the source packages of Debian $suite"
        version=$(private_apt apt-cache showsrc ffmpeg |
            sed -n "s/^Version: \([0-9]*:${FFMPEG_SERIES}[.-].*\)/\1/p" | sort -V | tail -n 1)
        [ -n "$version" ] || continue
        release=${version#*:}
        (cd "$scratch" &&
            private_apt apt-get source -qq --download-only --tar-only "ffmpeg=$version" >/dev/null) &&
            admit "$scratch/ffmpeg_${release%-*}.orig.tar.xz" "${release%-*}" && return
    done
    return 1
}

from_upstream() {
    url=https://ffmpeg.org/releases/ffmpeg-$FFMPEG_RELEASE.tar.xz
    say "Fetching $url"
    curl -fsSL --connect-timeout 20 -o "$scratch/release" "$url" &&
        admit "$scratch/release" "$FFMPEG_RELEASE"
}

download() {
    mkdir -p "$downloads" || die "cannot create $downloads; set AVGPU_DOWNLOAD_DIR"
    scratch=$(mktemp -d "$downloads/partial.XXXXXX")
    from_debian || from_upstream || :
    rm -rf "$scratch"
}

# Prints the path of a tarball of the newest acceptable series that can be had.
obtain_tarball() {
    missed=''
    for one in $series; do
        use_series "$one"
        if from_cache || { download && from_cache; }; then
            [ -z "$missed" ] || say "warning: could not obtain FFmpeg $missed; using $one instead"
            return
        fi
        missed=${missed:+$missed or }$one
    done
    use_series "${series%% *}"
    die "could not obtain FFmpeg $missed; download" \
        "ffmpeg-$FFMPEG_RELEASE.tar.xz and pass it with --ffmpeg-src=FILE"
}

# check_series TREE NAME
check_series() {
    for one in $series; do
        case $(cat "$1/RELEASE") in "$one" | "$one".*) return ;; esac
    done
    die "$2 is FFmpeg $(cat "$1/RELEASE"); the series must be $(echo "$series" | sed 's/ / or /g')"
}

# check_pinned TARBALL SHA-256
check_pinned() {
    releases=''
    for one in $series; do
        use_series "$one"
        [ "$2" != "$FFMPEG_SHA256" ] || return 0
        releases=${releases:+$releases or }$FFMPEG_RELEASE
    done
    die "$1 is not the FFmpeg $releases release (its SHA-256 is $2);" \
        "to use it all the same, unpack it and pass the folder"
}

# unpack_ffmpeg SOURCE DIR: makes DIR a copy of SOURCE, a folder, a tarball, or '' to obtain one.
# An earlier copy of the same source is kept, with what was compiled in it.
unpack_ffmpeg() {
    source=$1
    if [ -z "$source" ]; then
        source=$(obtain_tarball)
        origin=$(sha256 "$source")
    elif [ -d "$source" ]; then
        source=$(cd "$source" && pwd -P)
        case $2/ in "$source"/*) die "the build folder lies inside --ffmpeg-src" ;; esac
        [ -f "$source/libavfilter/allfilters.c" ] || die "$source is not FFmpeg's source"
        check_series "$source" "$source"
        origin=$(cd "$source" && find . -name .git -prune -o -type f -exec cksum {} + | sort | cksum)
    elif [ -f "$source" ]; then
        origin=$(sha256 "$source")
        check_pinned "$source" "$origin"
    else
        die "--ffmpeg-src: $source does not exist"
    fi
    [ "$origin" != "$(cat "$2/.origin" 2>/dev/null)" ] || return 0

    say "Unpacking $source"
    rm -rf "$2" && mkdir -p "$2"
    if [ -d "$source" ]; then
        tar -C "$source" --exclude=.git --exclude='*.[oad]' -cf - . | tar -C "$2" -xf -
        chmod -R u+w "$2"
    else
        tar -C "$2" --strip-components=1 --no-same-owner -xf "$source"
    fi
    echo "$origin" >"$2/.origin"
}
