# Ordinary files whose pictures have a palette or packed bits.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# make_file NAME FRAMES GRAPH: from a source with transparency, whose colours change.
make_file() {
    run_for_reference -v error -nostdin -f lavfi -i testsrc2=s=70x46:d=0.08:alpha=0,format=rgba \
        -frames:v "$2" -vf "hue=H=n,$3" "$scratch/$1"
}

# filter_file NAME GRAPH FORMAT: nothing may be converted, and the file written must be the same.
filter_file() {
    run_for_reference -v error -nostdin -y -i "$scratch/$1" -vf "$2" -bitexact "$scratch/want-$1"
    run_twins -nostdin -y -i "$scratch/$1" -noauto_conversion_filters -vf "$2" -bitexact "$scratch/got-$1"
    expect "$log" "Stream #0:0.*Video: .*, $3"
    must_equal "$scratch/got-$1" "$scratch/want-$1" "$2 changes $1 in another way than the originals"
}

formats_files() {
    geometry=crop_gpu=51:33:7:5,hflip_gpu,vflip_gpu

    make_file logo.png 1 'split[a][b];[a]palettegen[p];[b][p]paletteuse'
    grep -q tRNS "$scratch/logo.png" || fail "the logo has no transparency"
    filter_file logo.png $geometry pal8

    make_file fax.tiff 1 format=monob
    filter_file fax.tiff vflip_gpu monob

    # FFmpeg decodes GIF to bgra, so the frames get their palettes in the graph that writes one.
    graph="hue=H=n,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1,$geometry"
    set -- -nostdin -f lavfi -i testsrc2=s=70x46:d=0.16 -vf "$graph" -bitexact -sws_flags accurate_rnd+bitexact
    run_for_reference -v error "$@" "$scratch/want.gif"
    run_twins "$@" "$scratch/got.gif"
    must_equal "$scratch/got.gif" "$scratch/want.gif" "the GIF differs from that of the originals"
}
