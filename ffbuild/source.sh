# Obtains, verifies and unpacks FFmpeg's source. Part of configure, which sets $build, and $series to
# the list of acceptable series.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # the settings are configure's

SUPPORTED_SERIES='9.0 8.1 7.1' # newest first

# use_series SERIES: sets FFMPEG_SERIES, and the version and checksum of its pinned release.
use_series() {
    FFMPEG_SERIES=$1
    case $1 in
    9.0) FFMPEG_RELEASE=9.0.2 FFMPEG_SHA256=8c3850283eb25fa026482078a04051e0be17347b09ef81a0849bec15a96e002e ;;
    8.1) FFMPEG_RELEASE=8.1.2 FFMPEG_SHA256=464beb5e7bf0c311e68b45ae2f04e9cc2af88851abb4082231742a74d97b524c ;;
    7.1) FFMPEG_RELEASE=7.1.5 FFMPEG_SHA256=de668509caf9e35e3cd162473441fdb29538c6d96ed080292b3cf9e6fc5d558f ;;
    *) die "FFmpeg '$1' is not a supported series; those are $SUPPORTED_SERIES" ;;
    esac
}

# Prints the folder that keeps downloads, as an absolute path, since apt runs in another folder.
download_folder() {
    case ${AVGPU_DOWNLOAD_DIR:-} in
    /*) printf '%s\n' "$AVGPU_DOWNLOAD_DIR" ;;
    ?*) printf '%s\n' "$PWD/$AVGPU_DOWNLOAD_DIR" ;;
    *) printf '%s\n' "$(user_cache_folder)/avgpu-downloads" ;;
    esac
}

# A relative XDG_CACHE_HOME is ignored, as the XDG Base Directory specification asks.
user_cache_folder() {
    case ${XDG_CACHE_HOME:-} in
    /*) printf '%s\n' "$XDG_CACHE_HOME" ;;
    *) printf '%s\n' "${HOME:-$build}/.cache" ;;
    esac
}

sha256() {
    sha256sum <"$1" | cut -d ' ' -f 1
}

# Prints the path of a cached tarball that is still as it was when it was verified.
find_in_cache() {
    for file in "$downloads/ffmpeg-$FFMPEG_RELEASE.tar.xz" "$downloads/ffmpeg-$FFMPEG_SERIES"*.tar.xz; do
        [ -f "$file" ] || continue
        checksum=$(sha256 "$file")
        if [ "$checksum" = "$FFMPEG_SHA256" ] || grep -q -s -x "$checksum" "$file.sha256"; then
            printf '%s\n' "$file"
            return 0
        fi
        say "warning: ignoring $file, whose checksum is wrong"
    done
    return 1
}

# store_in_cache FILE RELEASE: verifies the pinned release by its checksum. Any other release comes
# from apt, which has checked its signature.
store_in_cache() {
    checksum=$(sha256 "$1")
    if [ "$2" = "$FFMPEG_RELEASE" ] && [ "$checksum" != "$FFMPEG_SHA256" ]; then
        say "warning: discarding a download of FFmpeg $2 whose SHA-256 is $checksum"
        return 1
    fi
    echo "$checksum" >"$downloads/ffmpeg-$2.tar.xz.sha256" || return 1
    mv "$1" "$downloads/ffmpeg-$2.tar.xz"
}

# private_apt TOOL ARGUMENT...: runs apt-get or apt-cache with package lists of its own in $scratch,
# so that it needs no root and leaves the system's lists alone.
private_apt() {
    tool=$1
    shift
    "$tool" -oDir::Etc::SourceList="$scratch/sources.list" -oDir::Etc::SourceParts="$scratch/none" \
        -oDir::State::Lists="$scratch/lists" -oDir::Cache="$scratch/cache" \
        -oAPT::Sandbox::User="$(id -un)" -oAPT::Get::List-Cleanup=false "$@"
}

# private_suite deb|deb-src SUITE: fetches those lists, from the mirror that apt already uses.
private_suite() {
    have apt-get || return 1
    # shellcheck disable=SC2016  # apt's own placeholder
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        grep -i debian | grep -v security | head -n 1)
    [ -n "$mirror" ] || return 1

    keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    signed_by=''
    if [ -f $keyring ]; then
        signed_by="[signed-by=$keyring]"
    fi
    mkdir -p "$scratch/lists/partial" "$scratch/cache" "$scratch/none"
    echo "$1 $signed_by $mirror $2 main" >"$scratch/sources.list"
    private_apt apt-get update -qq >&2
}

# unpack_packages SUITE PACKAGE...: into $scratch/root, without installing them.
unpack_packages() {
    private_suite deb "$1" || return 1
    shift
    (
        cd "$scratch" || exit
        private_apt apt-get download -qq "$@" >/dev/null
    ) || return 1
    rm -rf "$scratch/root"
    for package in "$scratch"/*.deb; do
        dpkg-deb -x "$package" "$scratch/root" || return 1
        rm "$package"
    done
}

# fetch_from_debian UNPACK TEST FOLDER: calls "UNPACK SUITE FOLDER" with ever newer suites, until
# "TEST FOLDER" succeeds.
fetch_from_debian() {
    scratch=$(mktemp -d "$build/fetch.XXXXXX")
    for suite in stable sid; do
        if "$1" $suite "$3" && "$2" "$3"; then
            break
        fi
    done
    rm -rf "$scratch"
}

# download_from_suite SUITE
download_from_suite() {
    private_suite deb-src "$1" || return 1
    say "Fetching FFmpeg $FFMPEG_SERIES from the source packages of Debian $1"
    package_version=$(private_apt apt-cache showsrc ffmpeg |
        sed -n "s/^Version: \([0-9]*:${FFMPEG_SERIES}[.-].*\)/\1/p" | sort -V | tail -n 1)
    [ -n "$package_version" ] || return 1
    (
        cd "$scratch" || exit
        private_apt apt-get source -qq --download-only --tar-only "ffmpeg=$package_version" >/dev/null
    ) || return 1

    # Debian's versions have the form EPOCH:RELEASE-REVISION.
    release=${package_version#*:}
    release=${release%-*}
    store_in_cache "$scratch/ffmpeg_$release.orig.tar.xz" "$release"
}

download_from_debian() {
    for suite in sid testing stable oldstable; do
        if download_from_suite $suite; then
            return 0
        fi
    done
    return 1
}

download_from_upstream() {
    url=https://ffmpeg.org/releases/ffmpeg-$FFMPEG_RELEASE.tar.xz
    say "Fetching $url"
    curl -fsSL --connect-timeout 20 -o "$scratch/release" "$url" || return 1
    store_in_cache "$scratch/release" "$FFMPEG_RELEASE"
}

# Prints the path of a tarball of FFMPEG_SERIES, which is downloaded unless the cache has one.
find_or_download() {
    if find_in_cache; then
        return 0
    fi
    mkdir -p "$downloads" || die "cannot create $downloads; set AVGPU_DOWNLOAD_DIR"
    scratch=$(mktemp -d "$downloads/partial.XXXXXX") || die "cannot write to $downloads; set AVGPU_DOWNLOAD_DIR"
    download_from_debian || download_from_upstream
    rm -rf "$scratch"
    find_in_cache
}

# Prints the path of a tarball of the newest acceptable series that can be had.
obtain_tarball() {
    downloads=$(download_folder)
    unavailable=''
    for candidate in $series; do
        use_series "$candidate"
        if find_or_download; then
            if [ -n "$unavailable" ]; then
                say "warning: could not obtain FFmpeg $unavailable; using $candidate instead"
            fi
            return 0
        fi
        unavailable=${unavailable:+$unavailable or }$candidate
    done
    use_series "${series%% *}"
    die "could not obtain FFmpeg $unavailable; download" \
        "ffmpeg-$FFMPEG_RELEASE.tar.xz and pass it with --ffmpeg-src=FILE"
}

# check_series TREE
check_series() {
    release=$(cat "$1/RELEASE")
    for candidate in $series; do
        case $release in
        "$candidate" | "$candidate".*) return 0 ;;
        esac
    done
    die "$1 is FFmpeg $release; the series must be $(echo "$series" | sed 's/ / or /g')"
}

# check_pinned TARBALL SHA-256
check_pinned() {
    releases=''
    for candidate in $series; do
        use_series "$candidate"
        if [ "$2" = "$FFMPEG_SHA256" ]; then
            return 0
        fi
        releases=${releases:+$releases or }$FFMPEG_RELEASE
    done
    die "$1 is not the FFmpeg $releases release (its SHA-256 is $2);" \
        "to use it all the same, unpack it and pass the folder"
}

# unpack_ffmpeg SOURCE DIR: makes DIR a copy of SOURCE, which is a folder, a tarball, or '' to obtain
# one. DIR/.origin holds the source's checksum, so that a copy of the same source is kept, with what
# was compiled in it.
unpack_ffmpeg() {
    source=$1
    copy=$2
    if [ -z "$source" ]; then
        source=$(obtain_tarball)
        origin=$(sha256 "$source")
    elif [ -d "$source" ]; then
        source=$(cd "$source" && pwd -P)
        case $copy/ in
        "$source"/*) die "the build folder lies inside --ffmpeg-src" ;;
        esac
        [ -f "$source/libavfilter/allfilters.c" ] || die "$source is not FFmpeg's source"
        check_series "$source"
        origin=$(cd "$source" && find . -name .git -prune -o -type f -exec cksum {} + | sort | cksum)
    elif [ -f "$source" ]; then
        origin=$(sha256 "$source")
        check_pinned "$source" "$origin"
    else
        die "--ffmpeg-src: $source does not exist"
    fi
    if [ "$origin" = "$(cat "$copy/.origin" 2>/dev/null)" ]; then
        return 0
    fi

    say "Unpacking $source"
    rm -rf "$copy"
    mkdir -p "$copy"
    if [ -d "$source" ]; then
        tar -C "$source" --exclude=.git --exclude='*.[oad]' -cf - . | tar -C "$copy" -xf -
        chmod -R u+w "$copy"
    else
        tar -C "$copy" --strip-components=1 --no-same-owner -xf "$source"
    fi
    echo "$origin" >"$copy/.origin"
}
