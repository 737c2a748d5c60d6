# Tests of "configure --graft" that need no build of FFmpeg; tests/install makes real ones. The tree
# has only those files of FFmpeg's that the graft edits. Each test takes the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

here=$(cd "$scratch" && pwd -P)
tree=$here/ffmpeg

# make_tree CHECKOUT
make_tree() {
    checkout=$1
    mkdir "$tree"
    (
        cd "$base/.." || exit
        printf '%s\n' RELEASE libavfilter/allfilters.c
        grep -r -l -F 'avgpu graft' --include=configure --include=Makefile --include='*.[ch]' \
            --include='*.mak' --exclude-dir=data .
    ) | tar -C "$base/.." -cf - -T - | tar -C "$tree" -xf -
}

graft() {
    "$checkout/configure" "--graft=$tree" >"$log" 2>&1 || fail "the graft failed: $(cat "$log")"
}

# build_and_install FOLDER: runs our real rules there, in a makefile that takes the place of FFmpeg's,
# with a one-line program in place of avgpu's sources.
build_and_install() {
    mkdir -p "$1/ffbuild"
    echo 'int main(void) { return 42; }' >"$1/small.c"
    (
        . "$tree/ffbuild/gpu/choices"
        echo "AVGPU_ROOT = $avgpu_root"
    ) >"$1/ffbuild/avgpu.mak"
    cat >"$1/small.mak" <<MAKEFILE
SRC_PATH = $tree
BINDIR   = $here/prefix/bin
DOCDIR   = $here/prefix/doc
INSTALL  = install
LD       = \$(CC)
LD_O     = -o \$@
$(grep '^CC=' ffbuild/config.mak)
include \$(SRC_PATH)/tools/gpu/Makefile
tools/gpu:
	mkdir -p \$@
MAKEFILE
    MAKEFLAGS='' make -C "$1" -f small.mak GPU_TOOL_OBJS=small.o install-gpu-tool install-gpu-manual \
        >"$log" 2>&1 || fail "the build failed: $(cat "$log")"

    "$here/prefix/bin/avgpu"
    [ $? = 42 ] || fail "the program was not installed"
    cmp "$checkout/README.md" "$here/prefix/doc/avgpu/README.md" || fail "the manual was not installed"
}

packager_in_tree() {
    make_tree "$1"
    graft
    build_and_install "$tree"
    graft
    [ -x "$tree/avgpu" ] || fail "the second graft removed the program"
}

packager_out_of_tree() {
    make_tree "$1"
    graft
    build_and_install "$here/objects"
}

# Leaves what the first version of the graft did: the folder avgpu/, with the list of all copies.
add_old_graft() {
    for file in avgpu/README.md avgpu/ffbuild/embed avgpu/tests/ref/chain libavfilter/gpu/obsolete.c; do
        mkdir -p "$(dirname "$tree/$file")"
        echo old >"$tree/$file"
        echo $file >>"$tree/avgpu/copies"
    done
}

packager_over_old_graft() {
    make_tree "$1"
    graft
    mv "$tree" "$here/fresh"

    make_tree "$1"
    add_old_graft
    graft
    diff -r "$here/fresh" "$tree" >&2 || fail "the old graft has left something behind"

    add_old_graft
    echo mine >"$tree/avgpu/notes"
    graft
    expect "$log" 'warning: move the folder .*/avgpu away'
    rm "$tree/avgpu/notes" || fail "the graft removed a file that is not ours"

    rmdir "$tree/avgpu"
    build_and_install "$tree"
}

# The checkout's files may be older than objects that were built from an earlier graft.
packager_newer_copies() {
    make_tree "$1"
    graft
    : >"$tree/tools/gpu/avgpu.o"
    sleep 1
    graft
    [ -n "$(find "$tree/tools/gpu/avgpu.c" -newer "$tree/tools/gpu/avgpu.o")" ] ||
        fail "make would keep the object of the earlier graft"
}

# A line that stands twice, or not at all, leaves open where a hook belongs.
packager_anchors() {
    make_tree "$1"
    file=$tree/libavfilter/vf_idet.c
    cp "$file" "$here/whole.c"

    sed '/idet->csp->nb_components; i++/p' "$here/whole.c" >"$file"
    "$checkout/configure" "--graft=$tree" >"$log" 2>&1 && fail "an anchor that stands twice was accepted"
    expect "$log" 'vf_idet.c has 2 lines with .*nb_components.*not exactly one'

    sed '/idet->csp->nb_components; i++/d' "$here/whole.c" >"$file"
    "$checkout/configure" "--graft=$tree" >"$log" 2>&1 && fail "a missing anchor was accepted"
    expect "$log" 'vf_idet.c has 0 lines with .*nb_components.*not exactly one'
}
