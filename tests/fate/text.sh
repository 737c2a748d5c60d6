# Tests that run whole commands with the twins that draw text, and with their originals.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

TEN_FRAMES=testsrc2=s=160x120:d=0.4
# Its subtitles last for five of those frames.
WORDS=tests/gpu/fate/words.ass

# checksums GRAPH [OPTION...]: leaves the log in $log.
checksums() {
    graph=$1
    shift
    $target_exec ./ffmpeg -nostdin -v verbose "$@" -filter_complex "$graph" -fps_mode passthrough \
        -f framecrc - 2>"$log"
}

originals_of() { printf '%s\n' "$1" | sed 's/_gpu//g; s/:async_depth=[0-9]*//'; }

# like_originals GRAPH TOTALS: both the twins and the switch give the frames of the originals.
like_originals() {
    checksums "$(originals_of "$1")" >"$scratch/wanted" || fail "the originals failed: $(cat "$log")"
    expect "$scratch/wanted" '^0,'
    checksums "$(originals_of "$1")" -gpu_filters all >"$scratch/got" || fail "$(cat "$log")"
    must_equal "$scratch/got" "$scratch/wanted" "other frames with the switch: $1"
    expect "$log" "$AVGPU_DEVICE/.* $2"
    checksums "$1" >"$scratch/got" || fail "the twins failed: $(cat "$log")"
    must_equal "$scratch/got" "$scratch/wanted" "other frames than with the originals: $1"
    expect "$log" "$AVGPU_DEVICE/.* $2"
}

text_transfers() {
    like_originals "$TEN_FRAMES,hflip_gpu,drawtext_gpu=text=%{n}:box=1,subtitles_gpu=$WORDS,hflip_gpu" \
        'uploads=10 downloads=10 .* runs=35 '
}

# A frame with nothing to draw stays where it is.
text_nothing() {
    like_originals "$TEN_FRAMES,ass_gpu=$WORDS" 'uploads=5 downloads=5 .* runs=5 '
    like_originals "$TEN_FRAMES,drawtext_gpu=text=A:x=w*gte(n\,3)+2" 'uploads=3 downloads=3 .* runs=3 '
    like_originals "$TEN_FRAMES,drawtext_gpu=text_source=side_data_detection_bboxes" 'uploads=0 downloads=0 '
}

text_runs() {
    # A page of glyphs takes one run.
    yes 'The quick brown fox jumps over the lazy dog' | head -n 12 >"$scratch/page"
    like_originals "$TEN_FRAMES,drawtext_gpu=textfile=$scratch/page:fontsize=9:borderw=1" 'uploads=10 .* runs=10 '
    # In one run, so many on one spot would pass lavapipe's limit on loops.
    yes W | head -n 3000 >"$scratch/pile"
    like_originals "$TEN_FRAMES,trim=end_frame=1,scale=flags=neighbor+accurate_rnd+bitexact,format=yuv410p,
        drawtext_gpu=textfile=$scratch/pile:fontsize=16:line_spacing=-19:y_align=font:
        fontcolor=white@0.02" 'uploads=1 .* runs=[1-9][0-9] '
}

# The twin outlives the context that reinit replaces, and keeps its own options.
text_commands() {
    cat >"$scratch/commands" <<END
0.04 drawtext@title reinit 'text=Second:fontsize=30';
0.12 drawtext@title x 10*n;
0.16 drawtext@title reinit 'text=Third:box=1';
0.24 drawtext@title fontcolor red;
0.28 drawtext@title enable not(n-9);
END
    sed 's/drawtext/&_gpu/' "$scratch/commands" >"$scratch/commands_gpu"
    like_originals "$TEN_FRAMES,sendcmd=f=$scratch/commands_gpu,drawtext_gpu@title=text=First:async_depth=2" \
        'uploads=8 downloads=8 '
    checksums "$TEN_FRAMES,sendcmd=f=$scratch/commands_gpu,drawtext_gpu@title=text=First:device=$AVGPU_DEVICE" \
        >"$scratch/got" || fail "the twin failed with a device of its own: $(cat "$log")"
    must_equal "$scratch/got" "$scratch/wanted" "other frames with a device of its own"
}

# The original crashes on the frame after each of these.
text_bad_commands() {
    checksums "$TEN_FRAMES,drawtext=text=A:x=4*n" >"$scratch/wanted" || fail "$(cat "$log")"
    for command in 'x bogus' 'alpha bogus' 'reinit y=bogus'; do
        checksums "$TEN_FRAMES,sendcmd=c=0.1 drawtext_gpu $command,drawtext_gpu=text=A:x=4*n" >"$scratch/got" ||
            fail "$command: $(cat "$log")"
        expect "$log" 'Failed to parse expression: bogus'
        must_equal "$scratch/got" "$scratch/wanted" "the refused command '$command' changed the frames"
    done
}

# The text stays the same while the size of the frames changes.
text_sizes() {
    like_originals "$TEN_FRAMES,scale=160-8*n:120-4*n:eval=frame:flags=neighbor+accurate_rnd+bitexact,
        drawtext_gpu=text=Ag:box=1,scale=160:120:flags=neighbor+accurate_rnd+bitexact" 'downloads=10 '
}

# refused_alike FILTER MESSAGE
refused_alike() {
    wanted=0 got=0
    checksums "$TEN_FRAMES,$(originals_of "$1")" >/dev/null || wanted=$?
    expect "$log" "$2"
    checksums "$TEN_FRAMES,$1" >/dev/null || got=$?
    expect "$log" "$2"
    if [ $got = 0 ] || [ $got != $wanted ]; then
        fail "$1 ends with $got, and its original with $wanted"
    fi
}

text_errors() {
    echo 'This is neither a font nor a subtitle.' >"$scratch/junk"
    refused_alike subtitles_gpu 'No filename provided'
    refused_alike "subtitles_gpu=$scratch/absent.srt" 'Unable to open .*absent.srt'
    refused_alike "subtitles_gpu=$scratch/junk" 'Unable to open .*junk'
    refused_alike "subtitles_gpu=$WORDS:si=1" 'Unable to locate subtitle stream'
    refused_alike "ass_gpu=$scratch/junk" 'Could not create a libass track'
    refused_alike "drawtext_gpu=textfile=$scratch/absent" 'could not be read or is empty'
    refused_alike 'drawtext_gpu=text=A:x=bogus(' 'Failed to parse expression'
    refused_alike 'drawtext_gpu=text=%{bogus}' 'bogus. is not known'
    # In place of a bad font, the original takes one from fontconfig.
    like_originals "$TEN_FRAMES,drawtext_gpu=text=A:fontfile=$scratch/junk" 'uploads=10 '
}

# The conversions to RGB and back stay on the device too.
text_dailies() {
    printf 'LUT_3D_SIZE 2\n.1 0 0\n1 0 0\n0 .9 0\n1 1 0\n0 0 .8\n1 0 1\n0 1 1\n1 .9 .8\n' >"$scratch/look.cube"
    like_originals "sws_flags=bicubic+accurate_rnd+bitexact;$TEN_FRAMES,format=yuv422p10le,lut3d_gpu=$scratch/look.cube,
        curves_gpu=preset=vintage,drawtext_gpu=text=%{n}:box=1,format=yuv422p10le" 'uploads=10 downloads=10 .* host=0$'
}

text_film() {
    like_originals "testsrc2=s=176x96:r=24:d=1,telecine,fieldmatch_gpu,yadif_gpu=deint=interlaced,decimate_gpu,hqdn3d_gpu,
        scale_gpu=240:180:flags=bicubic+accurate_rnd+bitexact,subtitles_gpu=$WORDS" 'uploads=30 downloads=24 .* host=0$'
}
