# The libraries and hardware interfaces of the default build. Part of configure.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # the settings are configure's

# FFmpeg's name | Debian's package | pkg-config's module, or a header | what needs it
LIBRARIES='libdav1d|libdav1d-dev|dav1d >= 1.0.0|reading AV1
libsvtav1|libsvtav1enc-dev|SvtAv1Enc >= 0.9.0|writing AV1
libx264|libx264-dev|x264|writing H.264
libx265|libx265-dev|x265|writing HEVC
libvpx|libvpx-dev|vpx >= 1.4.0|writing VP8 and VP9
libopus|libopus-dev|opus|writing Opus
libmp3lame|libmp3lame-dev|lame/lame.h|writing MP3
libwebp|libwebp-dev|libwebp|writing WebP
libass|libass-dev|libass >= 0.11.0|the filters subtitles and ass
libfreetype|libfreetype-dev|freetype2|the filter drawtext
libharfbuzz|libharfbuzz-dev|harfbuzz|the filter drawtext
libfontconfig|libfontconfig-dev|fontconfig|naming a font in drawtext
libfribidi|libfribidi-dev|fribidi|right-to-left text in drawtext
libzimg|libzimg-dev|zimg >= 2.7.0|the filter zscale
gnutls|libgnutls28-dev|gnutls|https and rtmps
vaapi|libva-dev|libva >= 0.35.0|hardware codecs on AMD and Intel GPUs
libdrm|libdrm-dev|libdrm|DRM frames, and mapping VAAPI frames'

# The headers of NVIDIA's codecs. Newer ones need a newer driver, so the oldest that will do is best.
NVCODEC='ffnvcodec >= 12.1.14.0'

# for_each_library FUNCTION: calls it with the four fields of each row.
for_each_library() {
    while IFS='|' read -r name package module purpose; do
        "$1" "$name" "$package" "$module" "$purpose"
    done <<TEXT
$LIBRARIES
TEXT
}

have_module() {
    case $1 in
    *.h) have_header "$1" ;;
    *) pkg-config --exists "$1" 2>/dev/null ;;
    esac
}

recommend_library() {
    recommend "$2" have_module "$3"
}

enable_library() {
    have_module "$3" || return 0
    case $1 in
    libx26[45]) echo --enable-gpl ;;
    esac
    echo "--enable-$1"
}

# unpack_nvcodec SUITE FOLDER: replaces the folder with that Debian suite's headers.
unpack_nvcodec() {
    unpack_packages "$1" libffmpeg-nvenc-dev || return 1
    rm -rf "$2"
    mkdir -p "$2"
    mv "$scratch/root/usr/include" "$2"
    find "$scratch/root" -name ffnvcodec.pc -exec sed "s|^prefix=.*|prefix=$2|" {} + >"$2/ffnvcodec.pc"
}

# have_nvcodec_in FOLDER
have_nvcodec_in() {
    PKG_CONFIG_PATH=$1 pkg-config --exists "$NVCODEC"
}

# FFmpeg's configure enables NVDEC, NVENC and CUDA frames wherever it finds the headers.
nvcodec_options() {
    if have_module "$NVCODEC"; then
        return
    fi
    nvcodec=$build/nvcodec
    have_nvcodec_in "$nvcodec" || fetch_from_debian unpack_nvcodec have_nvcodec_in "$nvcodec"
    if have_nvcodec_in "$nvcodec"; then
        echo "--env=PKG_CONFIG_PATH=$nvcodec${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
    fi
}

# Prints FFmpeg's options, one on a line.
library_options() {
    for_each_library enable_library | awk '!seen[$0]++'
    nvcodec_options
}

# is_enabled NAME: whether FFmpeg's configure has enabled it.
is_enabled() {
    grep -q -i -x "CONFIG_$1=yes" "$build/ffmpeg/ffbuild/config.mak"
}

# sort_library NAME PACKAGE MODULE PURPOSE: adds it to the list present or to the lines absent.
sort_library() {
    if is_enabled "$1"; then
        present="$present $1"
    else
        absent="$absent$(printf '\n  %-14s for %s (%s)' "$1" "$4" "$2")"
    fi
}

print_libraries() {
    present=''
    absent=''
    for_each_library sort_library
    sort_library nvdec "$NVCODEC" '' "NVIDIA's hardware decoders"
    sort_library nvenc "$NVCODEC" '' "NVIDIA's hardware encoders"
    sort_library cuda "$NVCODEC" '' 'CUDA frames'
    sort_library cuda_llvm clang '' "FFmpeg's own CUDA filters"
    echo "With:     ${present:- nothing else}" | fold -s -w 90 | sed '1!s/^/           /; s/ $//'
    echo "Missing:${absent:-   nothing}"
}
