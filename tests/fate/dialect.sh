# Tests of the kernel dialect that need more than one program.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

. tests/gpu/fate/oclgrind.sh

# A user's kernel keeps the names that the dialect has gained since, and reaches those by a prefix.
dialect_own_names() {
    need_compiler
    same_frames gray "program_gpu=$base/gpu/api/kernels/own_names.kernel" "lut=c0='10+floor(3*val/7)'"
}

# embed_refuses TEXT MESSAGE: $EMBED is the path of ffbuild/embed.
embed_refuses() {
    printf '/* a comment */\n%b\n{\n}\n' "$1" >"$scratch/bad.kernel"
    if "$EMBED" kernel "$scratch/bad.kernel" "$scratch/bad.c" no yes 2>"$log"; then
        fail "embed accepts $1"
    fi
    expect "$log" "$2"
    [ ! -e "$scratch/bad.c" ] || fail "embed leaves an output for $1"
}

dialect_refusals() {
    embed_refuses 'ENTRY(Params)' 'bad.kernel:2: write ENTRY'
    embed_refuses 'ENTRY(Params, src, WRITE(dst))' 'bad.kernel:2: write ENTRY'
    embed_refuses 'ENTRY(Params, READ(src),\n      MODIFY(dst))' 'bad.kernel:2: write ENTRY'
    embed_refuses 'ENTRY(Params, WRITE(dst)' 'bad.kernel:2: write ENTRY'
    embed_refuses 'ENTRY(Params, WRITE(a))\nENTRY(Params, WRITE(b))' 'bad.kernel:3: .*only one ENTRY'
    embed_refuses '#include "absent.h"' 'cannot read .*absent.h'
}

# simulate_again PROGRAM ARGUMENT...: as simulate, which can be called only once in a folder.
simulate_again() {
    rm -rf "$scratch/vendors"
    simulate "$@"
}

# No access is out of bounds, and the reductions have all the barriers that they need.
dialect_oclgrind() {
    OCLGRIND_OPTIONS="$OCLGRIND_OPTIONS -O0 -Dalways_inline=noinline"
    for name in bindings spill reductions; do
        simulate_again tests/gpu/api/oclgrind_dialect $name
        said_nothing_but '^$'
    done
}

# count_instructions TEST FILE: writes a line for each run of a kernel.
count_instructions() {
    simulate_again tests/gpu/api/oclgrind "$1"
    awk '/^Instructions executed/ { runs++ }
         $2 == "-" { count[runs] += $1 }
         END { for (i = 1; i <= runs; i++) print count[i] }' "$log" >"$2"
}

# At ten times the radius, neither pass of avgblur executes even twice the instructions.
dialect_avgblur_cost() {
    OCLGRIND_OPTIONS="$OCLGRIND_OPTIONS -O2"
    export OCLGRIND_INST_COUNTS=1 LC_ALL=C
    count_instructions radius-100 "$scratch/small"
    count_instructions radius-1000 "$scratch/large"
    paste "$scratch/small" "$scratch/large" >"$scratch/both"
    awk '!($2 > 0 && $2 < 2 * $1) { grows = 1 } END { exit grows || NR != 4 }' "$scratch/both" ||
        fail "instructions of each run, at radius 100 and 1000: $(cat "$scratch/both")"
}
