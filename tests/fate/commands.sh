# Tests of whole ffmpeg commands, each compared with its CPU form.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

pattern_source=testsrc2=s=96x64:d=2

# run_command NAME ARGUMENT...: leaves the checksums in $scratch/NAME, and the log in $log.
run_command() {
    name=$1 && shift
    # shellcheck disable=SC2086  # a command with its options, or nothing
    timeout -s KILL 300 $target_exec ./ffmpeg -nostdin -nostats -y -v repeat+verbose -cpuflags 0 \
        -filter_threads 1 -filter_complex_threads 1 "$@" -f framecrc "$scratch/$name" 2>"$log" ||
        fail "ffmpeg $* failed: $(tail -n 20 "$log")"
}

# run_originals ARGUMENT...: leaves the checksums in $scratch/want, and the log in $scratch/want.log.
run_originals() {
    for argument; do
        shift
        set -- "$@" "$(printf '%s\n' "$argument" | sed 's/_gpu//g')"
    done
    run_command want "$@"
    expect "$scratch/want" '^0, '
    mv "$log" "$scratch/want.log"
}

# same_text FILE FILE WHAT
same_text() {
    cmp -s "$1" "$2" || fail "$3 differs from the CPU form: $(diff "$1" "$2" | head -n 12)"
}

# like_originals ARGUMENT...: the command gives the same frames with twins as without.
like_originals() {
    run_originals "$@"
    run_command got "$@"
    same_text "$scratch/want" "$scratch/got" "ffmpeg $*"
    expect "$log" "$AVGPU_DEVICE/.* runs=[1-9]"
}

# on_pattern GRAPH [OPTION...]
on_pattern() {
    graph=$1 && shift
    like_originals -f lavfi -i $pattern_source -vf "$graph" "$@"
}

# same_in_logs EXPRESSION: the two forms logged the same matches, and there are some.
same_in_logs() {
    grep -o -E -e "$1" "$scratch/want.log" >"$scratch/want.matches" || fail "'$1' was not logged"
    grep -o -E -e "$1" "$log" >"$scratch/got.matches"
    same_text "$scratch/want.matches" "$scratch/got.matches" "'$1' in the log"
}

# commands_random FIRST-SEED COUNT DEVICE...
commands_random() {
    tree=$PWD
    for device in $(echo "$@" | cut -d ' ' -f 3-); do
        with AVGPU_DEVICE="$device" must_filter 64x48 hflip_gpu >/dev/null || return
    done
    cd "$scratch" && "$tree/tests/gpu/commands/commands" -f "$tree/ffmpeg" "$@" >&2
}

commands_graphs_in_series() {
    for source in $pattern_source testsrc2=s=96x64:d=0.04; do
        like_originals -f lavfi -i "$source" -filter_complex '[0]null[a]' -filter_complex '[a]hflip_gpu'
        like_originals -f lavfi -i "$source" -filter_complex '[0]vflip_gpu[a]' \
            -filter_complex '[a]transpose_gpu[b]' -filter_complex '[b]hflip_gpu'
    done
}

# ffmpeg joins a photo's tiles in a graph of its own, which feeds the user's with one frame.
commands_tiled_photo() {
    . tests/gpu/fate/heif.sh
    ./ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x64:r=1:d=2 -pix_fmt yuvj420p \
        "$scratch/tile%d.jpg" || return
    heif_of_two_tiles "$scratch/tile1.jpg" "$scratch/tile2.jpg" 64 >"$scratch/photo.heif"
    like_originals -i "$scratch/photo.heif" -filter_complex '[0:g:0]hflip_gpu'
    expect "$scratch/got" '^#dimensions 0: 128x64'
}

commands_buffered_frames() {
    for limit in 3 10; do
        on_pattern hflip_gpu -filter_buffered_frames $limit
        on_pattern yadif_gpu=1,hflip_gpu -filter_buffered_frames $limit
    done
}

# fps makes its last frame from the time at which the stream ends.
commands_end_of_stream() {
    for twin in yadif_gpu yadif_gpu=1 w3fdif_gpu hflip_gpu; do
        on_pattern "trim=end=1,split[a][b];[a]${twin}[c];[c][b]hstack,fps=25"
        on_pattern "trim=end=1,split[a][b];[a]${twin}[c];[b][c]hstack,fps=25"
    done
}

# arealtime makes the whole graph sleep, so a picture that is held then comes late. One thread logs
# all these events: each picture must leave the twin before the next enters, as with the original.
# The graph makes its own audio, since ffmpeg would queue pictures until a file's audio had begun.
commands_first_picture() {
    like_originals -f lavfi -i testsrc2=s=96x64:r=5:d=4 -filter_complex \
        '[0:v]showinfo,hflip_gpu,setpts=PTS+1000,showinfo[v];sine=d=4,arealtime=speed=8[a]' -map '[v]' -map '[a]'
    same_in_logs 'n: +[0-9]+ pts: *[0-9]+'
}

commands_unpainted_gaps() {
    on_pattern 'split[a][b];[a][b]xstack=layout=0_0|w0_h0,hflip_gpu'
    on_pattern 'vflip_gpu,split[a][b];[a][b]xstack=layout=0_0|w0_h0,hflip_gpu'
}

commands_redrawn_frames() {
    on_pattern format=yuv420p,thistogram,hflip_gpu
    on_pattern format=yuv420p,thistogram=w=32:slide=scroll,hflip_gpu
    on_pattern vflip_gpu,format=yuv420p,thistogram,hflip
}

# FFmpeg copies each frame for these originals, even one that they leave untouched.
commands_copied_frames() {
    on_pattern format=yuv420p,thistogram,fade_gpu=out:500:5,reverse,hflip_gpu
    on_pattern 'format=yuv420p,thistogram,fade_gpu=out:0:9:enable=mod(n\,2),reverse,hflip_gpu'
    on_pattern format=yuv420p,thistogram,drawtext_gpu=text=A:enable=0,reverse,hflip_gpu
}

# idet takes one stride for three frames, and reverse keeps more of them than may be pinned.
commands_strides() {
    for size in 72x64 720x32; do
        like_originals -f lavfi -i testsrc2=s=$size:d=12 -vf hflip_gpu,reverse,idet,metadata=print
        same_in_logs 'lavfi\.idet\.[a-z._]+=[a-z0-9.]+'
    done
}

# hflip keeps the first frame's size. Of a narrower frame it also mirrors what lies beyond the right
# edge, which has no defined value and is cropped away here.
commands_varying_size() {
    set -- -f lavfi -i $pattern_source -vf 'scale_gpu=w=96-2*mod(n\,5):h=64:eval=frame,hflip_gpu'
    run_originals "$@"
    run_command got "$@"
    cut -d , -f 1-5 "$scratch/want" >"$scratch/want.sizes"
    cut -d , -f 1-5 "$scratch/got" >"$scratch/got.sizes"
    same_text "$scratch/want.sizes" "$scratch/got.sizes" "the size of frames"

    on_pattern "scale_gpu=w=96-2*mod(n\,5):h=64:eval=frame:$BITEXACT,hflip_gpu,crop=88:64:8:0"
    on_pattern "scale_gpu=w=96+2*mod(n\,5):h=64:eval=frame:$BITEXACT,hflip_gpu"
}

# av_frame_copy_props() drops a pan-and-scan rectangle between frames of different sizes, but the
# original of crop passes its input on.
commands_side_data() {
    ./ffmpeg -nostdin -v error -f lavfi -i $pattern_source -c:v mpeg2video "$scratch/in.ts" || return
    like_originals -i "$scratch/in.ts" -vf crop_gpu=48:32,showinfo
    same_in_logs AVPanScan
}

# The CPU's pad keeps pan-scan data, and paints over an odd last row, only if it gets back its own
# buffer. The originals of hflip and yadif draw into that, and the original of crop does not.
commands_before_pad() {
    ./ffmpeg -nostdin -v error -f lavfi -i $pattern_source -c:v mpeg2video "$scratch/in.ts" || return
    for before in hflip_gpu yadif_gpu=1 hflip_gpu,format=yuv420p hflip_gpu,vflip; do
        like_originals -i "$scratch/in.ts" -vf $before,pad=iw+8:ih+8:4:4,showinfo
        same_in_logs AVPanScan
    done
    for before in hflip_gpu yadif_gpu=1 hflip_gpu,crop_gpu=iw-2:ih:exact=1; do
        on_pattern crop=96:63:exact=1,$before,pad=iw+8:ih+9:4:4
        on_pattern crop=96:63:exact=1,$before,pad=iw+8:ih+9:4:4,hflip_gpu
    done
}

# These filters ask their own input link for a buffer: drawbox when its frame is shared.
commands_own_buffers() {
    on_pattern 'hflip_gpu,split[a][b];[a]drawbox=2:2:9:9[c];[c][b]hstack'
    on_pattern hflip_gpu,yadif_gpu=deint=interlaced,drawbox=2:2:9:9
    on_pattern hflip_gpu,fieldmatch,vflip_gpu
}

# mix draws into a twin's pool, which grows while finished uploads give their frames back to it.
commands_growing_pool() {
    flips='split[a][b];[a]hflip_gpu[c];[b]hflip_gpu[d]'
    on_pattern "format=yuv422p10,yadif_gpu=3:1,$flips;[c][d]mix,hflip_gpu,setpts=N/25/TB,transpose_gpu=0:portrait"
}

commands_select() {
    on_pattern 'hflip_gpu,select=gte(n\,0),vflip_gpu'
    expect "$log" ' uploads=50 downloads=50 '

    # The picture changes much at every tenth frame, and little in between.
    on_pattern 'negate=enable=mod(floor(n/10)\,2),hflip_gpu,select=gte(scene\,0.1),vflip_gpu' -fps_mode passthrough
    [ "$(grep -c '^0, ' "$scratch/got")" = 4 ] || fail "four cuts were expected: $(cat "$scratch/got")"
}

moving_pattern='testsrc2=s=176x144:r=50:d=1.6,scroll=h=0.02:v=0.01'

commands_idet() {
    for format in yuv420p yuv422p10; do
        for kind in 'interlace=tff:0@TFF: +[1-9]' 'interlace=bff:0@BFF: +[1-9]' \
            'framestep=2@Progressive: +[1-9]' 'framestep=3,telecine@Top: +[1-9]'; do
            like_originals -f lavfi -i "$moving_pattern,format=$format,${kind%@*},setfield=prog" \
                -vf idet_gpu,metadata=print,showinfo
            expect "$scratch/want.log" "${kind#*@}"
            same_in_logs 'lavfi\.idet\.[a-z._]+=[a-z0-9.]+'
            same_in_logs ' i:[PTB] iskey:[01]'
            same_in_logs '(Repeated Fields|Single frame detection|Multi frame detection): .*'
        done
    done
}

commands_idet_then_bwdif() {
    like_originals -f lavfi -i "$moving_pattern,interlace=tff:0" \
        -vf hflip_gpu,setfield=prog,idet_gpu,bwdif_gpu=deint=interlaced
    expect "$scratch/want.log" 'Multi frame detection: TFF: +[1-9]'
    expect "$log" ' uploads=40 '
}

# The labels must be those that scale gives to software frames.
commands_hardware_labels() {
    need_hardware
    for format in bgra gray yuv420p; do
        run_originals -f lavfi -i $pattern_source -vf "format=$format,scale=48:32,format=$format,showinfo"
        # shellcheck disable=SC2086  # a list of options
        run_command got $hardware -f lavfi -i $pattern_source \
            -vf "format=$format,hwupload,scale_gpu=48:32,hwdownload,format=$format,showinfo"
        same_in_logs 'color_(range|space):(unknown|tv|pc|gbr|bt[0-9]+|smpte[0-9]+)'
    done
}

commands_hardware_to_encoder() {
    need_hardware
    chain=$(comparable "bwdif_gpu,scale_gpu=320:180:$BITEXACT")
    set -- -c:v mpeg4 -threads 1 -flags +bitexact
    run_originals -f lavfi -i $pattern_source -vf "$chain" "$@"
    # shellcheck disable=SC2086
    run_command got $hardware -f lavfi -i $pattern_source -vf "hwupload,$chain" "$@"
    same_text "$scratch/want" "$scratch/got" "hwupload,$chain"
    expect "$log" "$AVGPU_DEVICE/adopted .* runs=[1-9]"
}

# Vulkan forbids subsampled images of odd size. A driver without such images hides that from the
# bytes and from the validation layer, so the sizes in ffmpeg's report on its graph are checked too.
commands_odd_surfaces() {
    need_hardware
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    with VK_LOADER_DEBUG=layer must_filter 64x48 hflip_gpu >/dev/null || return
    grep -q -i 'insert.* layer.*VK_LAYER_KHRONOS_validation' "$log" || skip "no validation layer"
    set -- -print_graphs_format flat -print_graphs_file "$scratch/graph"
    [ "$host_major" -ge 8 ] || set --
    for format in nv12 yuv420p; do
        for size in 53:32 54:31; do
            scale="scale_gpu=$size:$BITEXACT"
            run_originals -f lavfi -i testsrc2=s=96x64:d=0.12,format=$format -vf "$scale"
            # shellcheck disable=SC2086
            run_command got $hardware "$@" -f lavfi -i testsrc2=s=96x64:d=0.12,format=$format \
                -vf "hwupload,$scale,hwdownload,format=$format" >"$scratch/said"
            same_text "$scratch/want" "$scratch/got" "$scale on $format"
            ! grep -E 'VUID-VkImageCreateInfo-format-0471[23]' "$scratch/said" "$log" >&2 || return
            [ "$host_major" -lt 8 ] || expect "$scratch/graph" 'context\.width=54$' 'context\.height=32$'
        done
    done
}

# with_defaults GAIN LIFT VALUE [PARAMS]: the example kernel with these defaults makes VALUE of val.
with_defaults() {
    sed "s/(float, gain, 1)/(float, gain, $1)/; s/(int, lift, 0)/(int, lift, $2)/" \
        doc/gpu/examples/levels.kernel >"$scratch/mine.kernel"
    expect "$scratch/mine.kernel" "gain, $1\)" "lift, $2\)"
    same_frames gray "program_gpu=$scratch/mine.kernel${4:+:params=$4}" "lut=c0='clip($3,0,255)'"
}

# A default is a literal of C, but a value in params is an expression of FFmpeg's, with SI prefixes.
commands_parameter_literals() {
    need_compiler
    with_defaults 1.0f 0 val
    with_defaults .5F 0x10 'floor(val/2)+16'
    with_defaults 125e-3f 3u 'floor(val/8)+3'
    with_defaults -1.0f 0xff 255-val
    with_defaults 2.f -0x1f 2*val-31
    with_defaults 1e-3f 7 7
    with_defaults 1 0 'floor(val/2)+100' 'gain=500m|lift=0.1k'
    with_defaults 1 9 9 gain=1.0f
}

# FFmpeg's filtfmts asks a filter for its formats, on links that have no filter at their other end.
commands_filtfmts() {
    twins=$(./ffmpeg -v error -filters | awk '$2 ~ /_gpu$/ { print $2 }')
    [ -n "$twins" ] || fail "ffmpeg lists no twins"
    for twin in $twins; do
        options=$(least_options "$twin")
        # shellcheck disable=SC2086  # none, or one word
        run libavfilter/tests/filtfmts "$twin" $options >"$scratch/formats" 2>"$log" ||
            fail "filtfmts $twin failed: $(tail -n 5 "$log")"
        expect "$scratch/formats" '^INPUT\[0\] .*fmt:(yuv420p|rgb24)$' '^OUTPUT\[0\] .*fmt:(yuv420p|rgb24)$'
    done
}
