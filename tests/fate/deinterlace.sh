# Tests of deinterlace_gpu in whole commands. Progressive patterns are interlaced, so the right
# result is known.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

SHAPE=s=320x240:r=50
INTERLACE=interlace=lowpass=off
RENUMBER=settb=1/50,setpts=N

# measure SOURCE DEINTERLACER: prints the PSNR of each plane, with 999 for no error.
measure() {
    $target_exec ./ffmpeg -nostdin -f lavfi -i "$1,trim=end_frame=12" -filter_complex \
        "split[a][b];[a]$INTERLACE,$2,${RENUMBER}[a];[b]${RENUMBER}[b];[a][b]psnr" -f null - 2>"$log" ||
        fail "ffmpeg failed: $(cat "$log")"
    sed -n 's/.* PSNR y:\([^ ]*\) u:\([^ ]*\) v:\([^ ]*\) .*/\1 \2 \3/p' "$log" | sed 's/inf/999/g'
}

# must_gain DECIBELS SOURCE: both qualities gain so much on bwdif in luma, and lose in no plane.
must_gain() {
    rival=$(measure "$2,format=yuv420p" bwdif)
    for quality in fast best; do
        ours=$(measure "$2,format=yuv420p" deinterlace_gpu=quality=$quality)
        echo "$rival $ours" | awk -v gain="$1" '{ exit !(NF == 6 && $4 >= $1 + gain && $5 >= $2 && $6 >= $3) }' ||
            fail "$2: quality=$quality gives $ours dB, and bwdif $rival"
    done
}

deinterlace_patterns() {
    must_gain 2 "testsrc=$SHAPE"
    must_gain 2 "mandelbrot=$SHAPE"
    must_gain 2 "zoneplate=$SHAPE:kx2=256:ky2=256:kt=8"
    must_gain 0 "testsrc2=$SHAPE"
    must_gain 0 "life=$SHAPE:seed=1"
    must_gain 0 "color=gray:$SHAPE,noise=alls=40:allf=t"
    # Scrolling by an odd number of rows hides the same rows in every field.
    must_gain 0 "cellauto=$SHAPE:seed=1:rule=110"
    must_gain 0 "smptebars=$SHAPE,scroll=v=0.013"
    must_gain 0 "color=white:$SHAPE,drawgrid=w=8:h=8:t=1,scroll=h=0.003125:v=0.0041667"
}

deinterlace_edits() {
    must_gain 0 "smptebars=$SHAPE,fade=in:0:12"
    must_gain 0 "testsrc2=$SHAPE,negate=enable='eq(n,7)'"
    must_gain 0 "testsrc2=$SHAPE,hflip=enable='gte(n,7)',vflip=enable='gte(n,7)'"
    must_gain 1 "testsrc2=s=320x240:r=25,fps=50"
}

# On a flat picture, any trace of the picture beyond a cut is a ghost.
deinterlace_ghosts() {
    for quality in fast best; do
        for when in 'gte(n,4)' 'gte(n,5)' 'lt(n,5)' 'lt(n,6)'; do
            flat="lutyuv=y=128:u=128:v=128:enable='$when'"
            graph="$flat,$INTERLACE,deinterlace_gpu=quality=$quality,select='$when'"
            run_twins -nostdin -f lavfi -i "testsrc2=$SHAPE:d=0.2" -vf "$graph" -fps_mode passthrough \
                -f rawvideo - | od -A n -v -t u1 -w1 | sort -n -u >"$scratch/levels"
            [ "$(xargs <"$scratch/levels")" = 128 ] ||
                fail "quality=$quality, flat where $when: the levels are $(xargs <"$scratch/levels")"
        done
    done
}

# Rounding the missing half of the rows to 8 bits would allow 62 dB at most.
deinterlace_depth() {
    wave='512+200*sin((X/SW+N)/30)*cos(Y/40)'
    for quality in fast best; do
        ours=$(measure "nullsrc=$SHAPE,format=yuv422p10,geq=$wave:$wave:$wave" deinterlace_gpu=quality=$quality)
        echo "$ours" | awk '{ exit !(NF == 3 && $1 > 68 && $2 > 68 && $3 > 68) }' ||
            fail "quality=$quality gives $ours dB at 10 bits"
    done
}

deinterlace_refusals() {
    must_refuse deinterlace_gpu=quality=2 'out of range'
    must_refuse crop=8:6,deinterlace_gpu 'planes? .*(less than|at least)'
    must_refuse scale=16386:8,deinterlace_gpu 16384
}

deinterlace_hardware() {
    need_hardware
    must_filter 66x34 deinterlace_gpu=quality=fast >"$scratch/want"
    must_filter_on_hardware 66x34 format=yuv420p,hwupload,deinterlace_gpu=quality=fast,hwdownload,format=yuv420p >"$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "hardware frames give other pixels"
    expect "$log" "$AVGPU_DEVICE/adopted .* runs=[1-9]"
}
