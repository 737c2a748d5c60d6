# Tests of ffbuild/deb, on a mock build whose programs do nothing. Each takes the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

here=$(cd "$scratch" && pwd -P)
tree=$here/build/ffmpeg
unset DEBEMAIL DEBFULLNAME

# make_mock_build CHECKOUT
make_mock_build() {
    checkout=$1
    command -v dpkg-shlibdeps >/dev/null || skip 'no dpkg-dev'
    mkdir -p "$tree/ffbuild" "$tree/libavutil"
    cp "$base/../RELEASE" "$base/../LICENSE.md" "$tree"
    echo '#define FFMPEG_LICENSE "GPL version 2 or later"' >"$tree/config.h"
    echo '!CONFIG_SHARED=yes' >"$tree/ffbuild/config.mak"
    echo 'AVGPU_VULKAN  = yes' >"$tree/ffbuild/avgpu.mak"
    printf '/* Permission is hereby granted to the test */\n#include <code.h>\n' >"$tree/libavutil/mit.c"

    compiler=$(sed -n 's/^CC=//p' ffbuild/config.mak)
    echo 'int main(void) { return 0; }' | $compiler -x c - -o "$tree/avgpu" || fail "cannot compile"
    cp "$tree/avgpu" "$tree/ffmpeg"
    cp "$tree/avgpu" "$tree/ffprobe"
}

# pack [VARIABLE=VALUE...]: sets deb, and writes its control file to $here/control.
pack() {
    deb=$(env "$@" "$checkout/ffbuild/deb" "$here/build" 2>"$log") || fail "packing failed: $(cat "$log")"
    dpkg-deb --field "$deb" >"$here/control" || fail "$deb is not a package"
}

# refused MESSAGE [VARIABLE=VALUE...]
refused() {
    message=$1
    shift
    env "$@" "$checkout/ffbuild/deb" "$here/build" >"$log" 2>&1 && fail "not refused: $message"
    expect "$log" "$message"
}

check_programs() {
    [ "$(cd "$usr/bin" && echo *)" = 'avgpu avgpu-ffmpeg avgpu-ffprobe' ] || fail "wrong names in /usr/bin"
    for name in avgpu avgpu-ffmpeg avgpu-ffprobe; do
        [ "$(readlink -f "$usr/bin/$name")" = "$usr/lib/avgpu/${name#avgpu-}" ] || fail "$name leads elsewhere"
        [ -x "$usr/bin/$name" ] || fail "$name cannot be run"
        gzip -d <"$usr/share/man/man1/$name.1.gz" >"$here/$name.1" || fail "$name has no manual page"
        expect_no "$here/$name.1" '@[A-Z]+@'
    done
    for option in $($target_exec ./avgpu --help | grep -o -e '--[a-z-]*'); do
        sed 's/\\-/-/g' "$here/avgpu.1" | grep -q -F -e "$option" || fail "avgpu.1 lacks $option"
    done
}

check_documents() {
    docs=$usr/share/doc/avgpu
    must_equal "$checkout/doc/filters.md" "$docs/doc/filters.md" "the manual is missing"
    expect "$docs/copyright" '^ +GPL version 2 or later$'
    gzip -d <"$docs/notices.gz" >"$here/notices"
    expect "$here/notices" 'granted to the test'
    expect_no "$here/notices" '<code.h>'
}

deb_layout() {
    make_mock_build "$1"
    umask 077
    pack
    version=$($target_exec ./avgpu --version --json | sed -n 's/.*"avgpu": *"\([^"]*\)".*/\1/p')
    [ "$deb" = "$here/build/avgpu_${version}_$(dpkg --print-architecture).deb" ] || fail "its name is $deb"
    expect "$here/control" '^Depends: libc6 .*libvulkan1' '^Recommends: mesa-vulkan-drivers .*fonts-' \
        '^Maintainer: .*\.invalid>$'

    dpkg-deb --contents "$deb" >"$here/contents"
    if grep -v -E '^(.rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root ' "$here/contents" >&2; then
        fail "wrong mode or owner"
    fi
    # No name can clash with another package's.
    if grep -v -E '/$|avgpu' "$here/contents" >&2; then
        fail "a file's path lacks the package's name"
    fi

    set +f # fate-run.sh turns patterns off
    dpkg-deb --extract "$deb" "$here/root"
    usr=$here/root/usr
    check_programs
    check_documents
}

deb_without_vulkan() {
    make_mock_build "$1"
    echo 'AVGPU_VULKAN  = no' >"$tree/ffbuild/avgpu.mak"
    pack 'DEBEMAIL=R&D / video <video@example.org>'
    expect "$here/control" '^Recommends: pocl-opencl-icd' '^Maintainer: R&D / video <video@example.org>$'
    expect_no "$here/control" vulkan
}

deb_refusals() {
    make_mock_build "$1"
    mkdir "$here/bin"
    for tool in dirname dpkg-deb dpkg-query; do
        ln -s "$(command -v $tool)" "$here/bin"
    done
    refused 'from the package dpkg-dev' "PATH=$here/bin"

    rm "$tree/ffprobe"
    refused 'ffprobe, which is not built'

    echo CONFIG_SHARED=yes >"$tree/ffbuild/config.mak"
    refused 'without --enable-shared'
}
