# Writes a tiled photo in HEIF (ISO/IEC 23008-12), as phones do and FFmpeg cannot.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of lib.sh

# big_endian BYTES NUMBER...
big_endian() {
    width=$1 && shift
    for number; do
        for place in $(seq $((width - 1)) -1 0); do
            printf '%b' "\\0$(printf %o $((number >> 8 * place & 255)))"
        done
    done
}

# box TYPE: wraps its input.
box() {
    cat >"$scratch/box.$1"
    big_endian 4 $(($(wc -c <"$scratch/box.$1") + 8))
    printf %s "$1"
    cat "$scratch/box.$1"
}

# full_box TYPE VERSION
full_box() { { big_endian 1 "$2" 0 0 0 && cat; } | box "$1"; }

# item_info ID TYPE
item_info() { { big_endian 2 "$1" 0 && printf '%s\0' "$2"; } | full_box infe 2; }

# item_location ID OFFSET SIZE
item_location() { big_endian 2 "$1" 0 1 && big_endian 4 "$2" "$3"; }

# heif_of_two_tiles LEFT.jpg RIGHT.jpg SIDE: items 1 and 2 are the square tiles, and 3 is the grid.
heif_of_two_tiles() {
    side=$3 left_size=$(wc -c <"$1") right_size=$(wc -c <"$2")
    grid_offset=28 grid_size=8 # behind ftyp and the head of mdat
    left_offset=$((grid_offset + grid_size))

    printf 'mif1\0\0\0\0mif1' | box ftyp
    { big_endian 1 0 0 0 1 && big_endian 2 $((2 * side)) "$side" && cat "$1" "$2"; } | box mdat
    {
        { big_endian 4 0 && printf pict && big_endian 4 0 0 0 && big_endian 1 0; } | full_box hdlr 0
        big_endian 2 3 | full_box pitm 0
        {
            big_endian 2 0x4400 3 # offsets and sizes have 4 bytes
            item_location 1 $left_offset "$left_size"
            item_location 2 $((left_offset + left_size)) "$right_size"
            item_location 3 $grid_offset $grid_size
        } | full_box iloc 0
        { big_endian 2 3 && item_info 1 jpeg && item_info 2 jpeg && item_info 3 grid; } | full_box iinf 0
        big_endian 2 3 2 1 2 | box dimg | full_box iref 0
        {
            {
                big_endian 4 "$side" "$side" | full_box ispe 0
                big_endian 4 $((2 * side)) "$side" | full_box ispe 0
            } | box ipco
            # Each item has one property: the first or the second of those sizes.
            { big_endian 4 3 && big_endian 1 0 1 1 1 0 2 1 1 0 3 1 2; } | full_box ipma 0
        } | box iprp
    } | full_box meta 0
}
