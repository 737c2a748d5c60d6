# Tests of program_gpu. Each takes the folder of the manual's examples.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

need_compiler() {
    [ "$AVGPU_DEVICE" != vulkan ] || grep -q 'AVGPU_SHADERC 1' avgpu_config.h || skip "no GLSL compiler"
}

# same_frames FORMAT GRAPH CPU-GRAPH
same_frames() {
    before="scale=flags=bitexact+accurate_rnd,format=$1"
    must_filter 202x71 "$before,$3" -cpuflags 0 >"$scratch/want"
    must_filter 202x71 "$before,$2" >"$scratch/got"
    must_equal "$scratch/got" "$scratch/want" "$2 differs from $3"
    expect "$log" 'uploads=10 downloads=10 '
}

program_examples() {
    need_compiler
    levels="program_gpu=$1/levels.kernel"
    same_frames yuv420p "$levels" null
    same_frames yuv420p "$levels:params=gain=3/2|lift=-20" "lut=c0='clip(floor(1.5*val)-20,0,255)':c1=val:c2=val"
    same_frames gray10 "sendcmd=c=0.19 program_gpu lift 9,$levels" "lut=c0='min(val+9,1023)':enable=gte(n\,5)"
    same_frames yuv444p "program_gpu=$1/dilate.kernel" dilation
    same_frames gray12 "hflip_gpu,program_gpu=$1/dilate.kernel:params=limit=40" hflip,dilation=threshold0=40

    sed 's/p.gain) + p.lift/p.gain) + p.frame + to_int4(to_float4(splat(100)) * p.time + 0.5f)/' \
        "$1/levels.kernel" >"$scratch/clock.kernel"
    same_frames gray "program_gpu=$scratch/clock.kernel" "geq='min(p(X,Y)+5*N,255)':interpolation=nearest"

    { printf '\357\273\277' && sed 's/$/\r/' "$1/dilate.kernel"; } >"$scratch/windows.kernel"
    same_frames yuv444p "program_gpu=$scratch/windows.kernel" dilation
}

program_in_cache() {
    only_filters_compile
    need_compiler
    export AVGPU_CACHE_DIR="$scratch/cache"
    cp "$1/levels.kernel" "$scratch/mine.kernel"
    same_frames gray "program_gpu=$scratch/mine.kernel,program_gpu=$scratch/mine.kernel" null
    expect "$log" 'compiled=1 cached=0'
    same_frames gray "program_gpu=$scratch/mine.kernel:params=lift=1" "lut=c0='min(val+1,255)'"
    expect "$log" 'compiled=0 cached=1 '
    sed 's/+ p.lift/+ 2/' "$1/levels.kernel" >"$scratch/mine.kernel"
    same_frames gray "program_gpu=$scratch/mine.kernel" "lut=c0='min(val+2,255)'"
    expect "$log" 'compiled=1 cached=0'
}

program_errors() {
    need_compiler
    levels=$1/levels.kernel bad=$scratch/bad.kernel
    line=$(grep -n 'p.gain' "$levels" | cut -d : -f 1)
    sed 's/p.gain/misspelt/' "$levels" >"$bad"
    must_refuse "program_gpu=$bad" "bad.kernel:$line:.*misspelt"
    sed 's/(int, lift/(long, lift/' "$levels" >"$bad"
    must_refuse "program_gpu=$bad" 'bad.kernel:5: write PARAMETER'
    sed 's/(int, lift/(int, gain/' "$levels" >"$bad"
    must_refuse "program_gpu=$bad" 'bad.kernel:5: that name is taken'
    seq 21 | sed 's/.*/PARAMETER(int, a&, 0)/' >"$bad"
    must_refuse "program_gpu=$bad" 'bad.kernel:21: .*at most 20'
    yes | head -c 1048577 >"$bad"
    must_refuse "program_gpu=$bad" 'at most 1048576 bytes'
    : >"$bad"
    must_refuse "program_gpu=$bad" 'Cannot build the kernel bad.kernel'
    must_refuse program_gpu=ffmpeg 'ffmpeg is not a kernel'
    must_refuse "program_gpu=$scratch/absent" 'Cannot read the kernel .*absent: No such file'
    must_refuse program_gpu 'option source'
    must_refuse "program_gpu=$levels:params=gian=2" "no parameter 'gian'"
    must_refuse "program_gpu=$levels:params=lift=0.5" "lift needs a 32-bit integer, not '0.5'"
    must_refuse "program_gpu=$levels:params=gain=1e99" 'gain needs a finite number'
    must_refuse "program_gpu=$levels:params=gain" 'params must be like'
}
