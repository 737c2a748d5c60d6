# Tests of tonemap_gpu in whole commands.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

. tests/gpu/fate/tool.sh

PQ_LABELS=setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc:range=tv
CONVERT=scale=flags=bicubic+accurate_rnd+bitexact
PQ=$CONVERT,format=yuv420p10,$PQ_LABELS

# same_as GRAPH GRAPH: the log is that of the first.
same_as() {
    must_filter 66x34 "$2" -cpuflags 0 >"$scratch/want"
    must_filter 66x34 "$1" -cpuflags 0 >"$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "$1 differs from $2"
}

tonemap_sdr() {
    for format in yuv420p yuva444p10 rgb24 gray; do
        same_as "$CONVERT,format=$format,tonemap_gpu=hable:t=bt709:m=bt709:p=bt709" "$CONVERT,format=$format"
        expect "$log" 'uploads=0 downloads=0 '
    done
    # A scaler further on has no cause to change the matrix.
    for matrix in unknown smpte170m bt709; do
        same_as "setparams=colorspace=$matrix,scale_gpu=50:30,tonemap_gpu,scale_gpu=40:20" \
            "setparams=colorspace=$matrix,scale_gpu=50:30,scale_gpu=40:20"
    done
    same_as tonemap_gpu,scale_gpu=40:20 scale_gpu=40:20
    deep=$CONVERT,format=yuv420p10
    same_as "$deep,tonemap_gpu=format=nv12" "$deep,$CONVERT,format=nv12"
    expect "$log" 'uploads=10 downloads=10 '
    same_as tonemap_gpu=range=pc "$CONVERT:out_range=pc"
}

tonemap_formats() {
    must_filter 66x34 "$PQ,scale_gpu=40:20,tonemap_gpu,scale_gpu=32:16,format=yuv420p,showinfo" >/dev/null
    expect "$log" 'uploads=10 downloads=10 ' 'color_space:bt709 color_primaries:bt709 color_trc:bt709'
    must_filter 66x34 "$PQ,tonemap_gpu,format=nv12" >/dev/null
    expect "$log" 'uploads=10 downloads=10 .*runs=10 '

    # Other formats are converted to and from 16 bits.
    same_as "$PQ,tonemap_gpu=format=rgb24" "$PQ,tonemap_gpu=format=gbrp16,$CONVERT,format=rgb24"
    expect "$log" 'uploads=10 downloads=10 '
    rgb=$CONVERT,format=rgba64be,setparams=color_trc=arib-std-b67
    same_as "$rgb,tonemap_gpu=format=yuva420p" "$rgb,$CONVERT,format=gbrap16,tonemap_gpu=format=yuva420p"
}

tonemap_refusals() {
    must_refuse tonemap_gpu=t=16 'transfer must be bt709 or bt2020'
    must_refuse tonemap_gpu=m=14 'matrix must be bt709 or bt2020'
    must_refuse tonemap_gpu=p=3 'primaries must be bt709 or bt2020'
    must_refuse tonemap_gpu=r=3 'range must be tv or pc'
    must_refuse tonemap_gpu=format=vulkan 'format must be a software format'
    must_refuse "$PQ:colorspace=ictcp,tonemap_gpu" 'the matrix ictcp is not supported'
    must_refuse "$PQ:color_primaries=smpte428,tonemap_gpu" 'the primaries smpte428 is not supported'
    must_refuse setparams=colorspace=ipt-c2,tonemap_gpu 'Dolby Vision profile 5'
    must_run tests/gpu/api/tonemap_streams profile-5 2>"$log"
    expect "$log" 'Dolby Vision profile 5'

    must_filter 64x48 setparams=color_trc=linear,tonemap_gpu >/dev/null
    expect "$log" 'Linear light in integers passes unchanged'
    must_filter 64x48 setparams=color_trc=smpte2084,tonemap_gpu >/dev/null
    expect "$log" 'names no matrix'
    must_filter 64x48 setparams=colorspace=bt2020nc,tonemap_gpu >/dev/null
    expect "$log" 'names no transfer'
}

tonemap_hardware() {
    need_hardware
    deep=$CONVERT,format=yuv420p16,$PQ_LABELS
    must_filter 66x34 "$deep,tonemap_gpu=format=yuv420p" >"$scratch/want"
    for ending in '' ,hwdownload,format=yuv420p; do
        must_filter_on_hardware 66x34 "$deep,hwupload,tonemap_gpu=format=yuv420p$ending" >"$scratch/got"
        must_equal "$scratch/got" "$scratch/want" "hardware frames give other pixels"
        expect "$log" "$AVGPU_DEVICE/adopted .* runs=[1-9]"
    done
}

tonemap_both() {
    for AVGPU_DEVICE in vulkan opencl; do
        for cases in video linear wild; do
            must_run tests/gpu/api/tonemap $cases
        done >"$scratch/$AVGPU_DEVICE"
    done
    must_equal "$scratch/vulkan" "$scratch/opencl" "the back ends give other bytes"
}

# describe FILE: leaves what the container and the frames say in $log.
describe() { $target_exec ./ffmpeg -nostdin -i "$1" -vf showinfo -f null - 2>"$log" || fail "cannot read $1"; }

tonemap_files() {
    display='G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(40000000,50)'
    run_for_reference -v error -nostdin -f lavfi -i testsrc2=s=64x64:d=0.12 \
        -vf "format=yuv420p10,$PQ_LABELS" -c:v libx265 \
        -x265-params "log-level=none:master-display=$display:max-cll=2000,300" "$scratch/raw.mkv"
    # This puts the levels into the container too.
    run_for_reference -v error -nostdin -i "$scratch/raw.mkv" -c:v libx265 -x265-params log-level=none \
        "$scratch/hdr.mkv"
    describe "$scratch/hdr.mkv"
    expect "$log" '^ +Mastering [Dd]isplay' '^ +Content [Ll]ight' 'showinfo.*MaxCLL=2000'

    run_twins -nostdin -i "$scratch/hdr.mkv" -vf tonemap_gpu -c:v libx265 -x265-params log-level=none \
        "$scratch/sdr.mkv"
    expect "$log" 'peak of 2000 nits'
    describe "$scratch/sdr.mkv"
    expect "$log" 'yuv420p10le\(tv, bt709[,)]' 'color_space:bt709 color_primaries:bt709 color_trc:bt709'
    expect_no "$log" 'Mastering|Content [Ll]ight'
}

# The switch leaves the usual chain as it is, and explain names the filter that can replace it.
tonemap_zscale() {
    chain="$PQ,zscale=t=linear,format=gbrpf32le,zscale=p=bt709,tonemap=hable,zscale=t=bt709:m=bt709"
    set -- -gpu_filters all -f lavfi -i testsrc2=s=64x48:d=0.04 -f null
    exits 0 explain "$@" -vf "$chain" - </dev/null
    expect "$out" '^  CPU +Parsed_tonemap_6: it has no twin' '^  hint +tonemap_gpu can replace it'
    exits 0 explain "$@" -vf format=gbrpf32le,tonemap - </dev/null
    expect "$out" '^  CPU +Parsed_tonemap_1: it has no twin'
    expect_no "$out" tonemap_gpu
}
