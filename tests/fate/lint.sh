# Tests that the linters' scripts find faults in made-up files, and only there. Each takes the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

here=$(cd "$scratch" && pwd -P)
messages=$here/messages
compiler=$(sed -n 's/^CC=//p' ffbuild/config.mak)

accepts() {
    "$@" >"$messages" 2>&1 || fail "$* failed: $(cat "$messages")"
}

# rejects PATTERN COMMAND...
rejects() {
    wanted=$1
    shift
    "$@" >"$messages" 2>&1 && fail "$* found nothing"
    expect "$messages" "$wanted"
}

# compile NAME TEXT: makes NAME.c and NAME.o.
compile() {
    mkdir -p "$(dirname "$1")"
    echo "$2" >"$1.c"
    $compiler -c -o "$1.o" "$1.c" || fail "cannot compile $1.c"
}

lint_cycles() {
    checker=$1/tests/lint-cycles
    cd "$here" || exit
    compile lib/top 'void left(void), right(void); void top(void) { left(); right(); }'
    compile lib/left 'void bottom(void); void left(void) { bottom(); }'
    compile lib/right 'void bottom(void); void right(void) { bottom(); }'
    compile lib/sub/bottom 'static void top(void) {} void outside(void); void bottom(void) { top(); outside(); }'
    accepts "$checker" lib

    compile lib/sub/bottom 'void left(void); void bottom(void) { left(); }'
    rejects 'lib/left.c uses lib/sub/bottom.c: bottom$' "$checker" lib
    expect "$messages" 'lib/sub/bottom.c uses lib/left.c: left$'
    [ "$(grep -c ' uses ' "$messages")" = 2 ] || fail "other files are named: $(cat "$messages")"

    # A longer circle, closed by a pointer in a table.
    compile lib/sub/bottom 'void top(void); void (*table[])(void) = { top }; void bottom(void) {}'
    rejects 'lib/sub/bottom.c uses lib/top.c: top$' "$checker" lib
    expect "$messages" 'lib/top.c uses lib/(left.c: left|right.c: right)$'

    # In a build folder the sources are links, which may outlast their files.
    mv lib/sub/bottom.c moved.c
    ln -s "$here/moved.c" lib/sub/bottom.c
    rejects circle "$checker" lib
    rm moved.c
    accepts "$checker" lib
    rm lib/sub/bottom.c
    accepts "$checker" lib

    rejects 'lib/sub has no compiled C files' "$checker" lib/sub
}

# write_grafted_file STATEMENT INSERTION: a file like FFmpeg's, with faults of its own. It includes a
# hook that has the statement, and has the insertion on a marked line.
write_grafted_file() {
    mkdir -p lib
    echo '#define DECLARE_VARIABLE int unused_in_macro;' >lib/macros.h
    cat >lib/gpu_hook.h <<TEXT
int hook(const Private *context);
int hook(const Private *context)
{
    $1
    return (int)context->count;
}
TEXT
    echo 'int added;' >lib/gpu_members.h
    mark='/* avgpu graft */'
    cat >lib/host.c <<TEXT
#include "macros.h"
typedef struct Private {
    unsigned count;
#include "gpu_members.h" $mark
} Private;
static int faulty(void) { int unused_in_host, *pointer = 0; return *pointer; }
#if 1
#include "gpu_hook.h" $mark
#endif
int host(void)
{
    $2 $mark
    return faulty();
}
TEXT
}

lint_hook_warnings() {
    cd "$here" || exit
    # shellcheck disable=SC2086  # a command with arguments
    set -- "$1/tests/lint-hooks" warnings lib/host.c $compiler -Wall
    write_grafted_file '' ''
    accepts "$@"

    write_grafted_file 'int unused_in_hook;' ''
    rejects 'lib/gpu_hook.h:4:.*unused_in_hook' "$@"
    if grep unused_in_host "$messages" >&2; then
        fail "a warning in the host's own code is reported"
    fi
    write_grafted_file '' 'int unused_in_insertion;'
    rejects 'lib/host.c:12:.*unused_in_insertion' "$@"
    write_grafted_file 'return context->missing;' ''
    rejects 'error: .*missing' "$@"
    write_grafted_file DECLARE_VARIABLE ''
    rejects 'lib/gpu_hook.h:4:' "$@"
}

lint_hook_tidy() {
    command -v clang-tidy >/dev/null || skip "no clang-tidy"
    cd "$here" || exit
    set -- "$1/tests/lint-hooks" tidy lib/host.c "$1/.clang-tidy" -w
    write_grafted_file '' ''
    accepts "$@"

    write_grafted_file 'if (!context) return (int)context->count;' ''
    rejects 'gpu_hook.h:4:.*clang-analyzer-core.NullDereference' "$@"
    write_grafted_file 'if (context->count == context->count) return 0;' ''
    rejects 'gpu_hook.h:4:.*misc-redundant-expression' "$@"
    write_grafted_file '' ''
    echo 'int __reserved;' >lib/gpu_members.h
    rejects 'gpu_members.h:1:.*bugprone-reserved-identifier' "$@"
}

# mock_formatter VERSION: a clang-format that objects to every file.
mock_formatter() {
    cat >"$here/formatter" <<SCRIPT
#!/bin/sh
[ "\$1" != --version ] || exec echo "clang-format version $1"
echo "badly laid out"
exit 1
SCRIPT
    chmod +x "$here/formatter"
}

lint_formatter_version() {
    lint=$1/tests/lint
    file=$here/file.h
    : >"$file"
    mkdir -p "$here/build/ffmpeg/ffbuild"
    : >"$here/build/ffmpeg/ffbuild/config.mak"
    export CLANG_FORMAT="$here/formatter"

    mock_formatter 14.0.6
    rejects 'badly laid out' env CI= "$lint" "$here/build" 1 "$file"

    mock_formatter 19.1.14
    accepts env CI= "$lint" "$here/build" 1 "$file"
    expect "$messages" '^SKIP .*needs clang-format 14'
    rejects 'CI must not skip' env CI=true "$lint" "$here/build" 1 "$file"
    rejects 'needs clang-format 14' "$lint" --format "$file"
}
