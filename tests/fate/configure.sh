# Tests of how configure installs packages and where it keeps downloads. They run on a mock system,
# whose PATH has only basic tools and mocks of apt-get, sudo and the compiler. Each takes the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

here=$(cd "$scratch" && pwd -P)
mock_path=$here/bin

# mock NAME: makes a program of the shell commands on standard input.
mock() {
    { echo '#!/bin/sh' && cat; } >"$mock_path/$1"
    chmod +x "$mock_path/$1"
}

# make_mock_system CHECKOUT: an ordinary user's, on which make and most optional programs are missing.
make_mock_system() {
    checkout=$1
    mkdir "$mock_path" "$here/home" "$here/cwd"
    for tool in cat chmod cut dirname env grep head mkdir mktemp rm sed sha256sum uname; do
        ln -s "$(command -v $tool)" "$mock_path/$tool"
    done
    for tool in gcc nasm pkg-config true xz; do
        mock $tool </dev/null
    done
    echo 'echo 1000' | mock id
    echo 'exec "$@"' | mock sudo

    # Like the real one, it installs nothing if one package is unknown. A package is a program of the
    # same name, which fails. It knows no mirror, so nothing is downloaded.
    mock apt-get <<'SCRIPT'
[ "$1" = install ] || exit 0
shift
for package; do
    if [ "$package" = "$UNKNOWN_PACKAGE" ]; then
        echo "E: Unable to locate package $package" >&2
        exit 100
    fi
done
for package; do
    case $package in -*) continue ;; esac
    printf '#!/bin/sh\nexit 1\n' >"$PATH/$package"
    chmod +x "$PATH/$package"
done
SCRIPT
}

# run_configure VARIABLE=VALUE...: always fails in the end, as the mock system has no FFmpeg.
run_configure() {
    (
        cd "$here/cwd" || exit
        env -i "PATH=$mock_path" "$@" "$checkout/configure" --install-deps --disable-vulkan \
            "--build-dir=$here/build"
    ) >"$log" 2>&1 && fail "configure succeeded without FFmpeg"
}

expect_installed() {
    for package; do
        [ -e "$mock_path/$package" ] || fail "$package was not installed: $(cat "$log")"
    done
}

# The step after the packages is the search for FFmpeg.
NEXT_STEP='could not obtain FFmpeg'

configure_optional_package() {
    make_mock_system "$1"
    run_configure "HOME=$here/home" UNKNOWN_PACKAGE=oclgrind
    expect_installed make curl clang clang-format clang-tidy shellcheck parallel
    expect "$log" 'Optional packages that are missing:.* oclgrind .*install.log' "$NEXT_STEP"
    expect "$here/build/install.log" 'Unable to locate package oclgrind'
    if grep 'are missing:.* shellcheck' "$log" >&2; then
        fail "an installed package is named as missing"
    fi
}

configure_required_package() {
    make_mock_system "$1"
    run_configure "HOME=$here/home" UNKNOWN_PACKAGE=make
    expect_installed oclgrind shellcheck
    expect "$log" 'error: missing packages: make \(.*install.log'
    if grep "$NEXT_STEP" "$log" >&2; then
        fail "configure went on without make"
    fi
}

configure_no_sudo() {
    make_mock_system "$1"
    rm "$mock_path/sudo"
    run_configure "HOME=$here/home"
    expect "$log" 'error: missing packages: make \(.*needs root or sudo'

    mock make </dev/null
    run_configure "HOME=$here/home"
    expect "$log" 'Optional packages that are missing:.* oclgrind .*needs root or sudo' "$NEXT_STEP"
}

# expect_downloads_in FOLDER VARIABLE=VALUE...: configure must create that folder, and nothing else
# in the current one.
expect_downloads_in() {
    folder=$1
    shift
    run_configure "$@"
    rmdir "$folder" || fail "with $*, downloads are not in $folder: $(cat "$log")"
    [ -z "$(ls -A "$here/cwd")" ] || fail "with $*, configure made $(ls -A "$here/cwd")"
}

configure_download_folder() {
    make_mock_system "$1"
    home=$here/home
    expect_downloads_in "$home/.cache/avgpu-downloads" "HOME=$home"
    expect_downloads_in "$here/xdg/avgpu-downloads" "HOME=$home" "XDG_CACHE_HOME=$here/xdg"
    # shellcheck disable=SC2088  # a tilde that no shell has expanded, as from a Dockerfile
    for invalid in '~/.cache' relative ''; do
        expect_downloads_in "$home/.cache/avgpu-downloads" "HOME=$home" "XDG_CACHE_HOME=$invalid"
    done
    expect_downloads_in "$here/cwd/mine" "HOME=$home" "XDG_CACHE_HOME=$here/xdg" AVGPU_DOWNLOAD_DIR=mine
    expect_downloads_in "$here/build/.cache/avgpu-downloads" XDG_CACHE_HOME=relative
}

# chosen_shaderc MESSAGE: prints the libraries that configure takes if -lshaderc links, but gives a
# program that fails with that message.
chosen_shaderc() (
    mock gcc <<SCRIPT
while [ "\$1" != -o ]; do shift; done
case \$3 in
-lshaderc_shared) exit 1 ;;
-lshaderc) printf '#!/bin/sh\necho "$1" >&2\nexit 127\n' >"\$2" ;;
*) echo '#!/bin/sh' >"\$2" ;;
esac
chmod +x "\$2"
SCRIPT
    export build="$here" cc="$mock_path/gcc"
    . "$checkout/ffbuild/deps.sh"
    find_shaderc && echo "$shaderc_libs"
)

configure_broken_shaderc() {
    make_mock_system "$1"
    chosen_shaderc 'symbol lookup error: libshaderc.so.1: undefined symbol: timer' >"$log"
    expect "$log" '^-lshaderc_combined '
    chosen_shaderc 'Exec format error' >"$log"
    expect "$log" '^-lshaderc$'
}
