# Whole commands with decimate_gpu and fieldmatch_gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of fate-run.sh and lib.sh

# film SIZE FORMAT [FIELD]: prints a source of 30 telecined frames.
film() {
    echo "testsrc2=s=$1:r=24:d=1,format=$2,noise=alls=12:allf=t,telecine=first_field=${3:-top}"
}

# Prints the numbers and verdicts in a log: fieldmatch's, then decimate's. Another thread may have
# begun the line.
verdicts_in() {
    grep -o -E '(SC:[01] |COMBS: |Frame #[0-9]+ at ).*' "$1"
    grep -o -E '#[0-9]+: totdiff=.*' "$1"
}

# judges_alike GRAPH [OPTION...]: the twins give the frames and the verdicts of the originals.
judges_alike() {
    graph=$1
    shift
    set -- -nostdin -v repeat+debug "$@" -filter_complex "$graph" -fps_mode passthrough -f framecrc -
    run_for_reference -filter_complex_threads 1 "$@" >"$scratch/wanted" 2>"$log"
    verdicts_in "$log" >"$scratch/wanted-verdicts"
    $target_exec ./ffmpeg "$@" >"$scratch/got" 2>"$log" || fail "ffmpeg failed: $(tail "$log")"
    verdicts_in "$log" >"$scratch/verdicts"
    expect "$log" "$AVGPU_DEVICE/.* runs=[1-9]"
    must_equal "$scratch/got" "$scratch/wanted" "other frames than the originals': $graph"
    must_equal "$scratch/verdicts" "$scratch/wanted-verdicts" "other verdicts than the originals': $graph"
}

telecine_chain() {
    chain=fieldmatch_gpu,yadif_gpu=deint=interlaced,decimate_gpu
    # Only woven frames are downloaded, since the host still has those that pass unchanged.
    judges_alike "$(film 176x96 yuv420p),$chain"
    expect "$log" ' uploads=30 downloads=6 '
    judges_alike "$(film 176x96 yuv420p bottom),hflip_gpu,$chain"
    expect "$log" ' uploads=30 downloads=24 '
    # Video that no match repairs goes through yadif.
    judges_alike "$(film 176x96 yuv420p),il=l=i,$(echo $chain | sed 's/,/=combmatch=full,/')"
    expect "$log" ' uploads=30 downloads=24 ' 'still interlaced'

    run_twins -nostdin -gpu_filters all -filter_complex \
        "$(echo "$graph" | sed 's/_gpu//g')" -fps_mode passthrough -f framecrc - >"$scratch/got"
    must_equal "$scratch/got" "$scratch/wanted" "the switch changes the chain"
}

telecine_differences() {
    judges_alike "$(film 182x98 yuv420p),decimate_gpu=7"
    judges_alike "$(film 182x98 yuv410p),decimate_gpu=blockx=8:blocky=128:mixed=1"
    # The sum of a block passes 32 bits.
    judges_alike "color=s=530x520:d=0.2,format=yuv444p16,geq=65535*mod(N\,2),decimate_gpu=2:blockx=512:blocky=512"
    expect "$log" 'maxbdiff=[0-9a-f]{9}'
}

# The frames are numbered rightly in the warnings, although some are held for their download.
telecine_combing() {
    for format in yuv420p yuv422p yuv444p; do
        judges_alike "$(film 182x98 $format),fieldmatch_gpu=mode=pcn_ub:combmatch=full:combdbg=pcnub:chroma=1:combpel=9"
        expect "$log" 'Frame #2[0-9] .* still interlaced'
    done
    judges_alike "$(film 182x98 yuv420p),fieldmatch_gpu=scthresh=3:blockx=4:blocky=64:combpel=20"
    expect "$log" SC:0 SC:1
}

telecine_clean_source() {
    judges_alike "$(film 176x96 yuv420p),split[a][clean];
        [clean]scale_gpu=200:96:flags=bicubic,format=yuv422p10[clean];[a][clean]fieldmatch_gpu=ppsrc=1:combmatch=none"
    for end in 13 99; do
        judges_alike "$(film 176x96 yuv420p),split[a][clean];[clean]trim=end_frame=$end,hflip_gpu[clean];
            [a][clean]decimate_gpu=ppsrc=1"
    done
}

# The main input ends long before the clean source's frames come, at which the original aborts.
telecine_unpaired() {
    set -- -nostdin -fps_mode passthrough -f framecrc -filter_complex
    source="$(film 64x48 yuv420p),trim=end_frame=2,split[a][b]"
    run_for_reference -v error "$@" "$source;[a][b]fieldmatch=ppsrc=1" - >"$scratch/wanted"
    run_twins "$@" "$source;[b]reverse,reverse,hflip_gpu,hflip_gpu[b];[a][b]fieldmatch_gpu=ppsrc=1" - >"$scratch/got"
    expect "$scratch/got" '^0,'
    must_equal "$scratch/got" "$scratch/wanted" "a late clean source changes the frames"
}

# The original reads or writes outside its buffers for these. Still pictures must come out as they are.
telecine_small() {
    for picture in 1x1:yuv444p 40x3:yuv420p 40x7:yuv410p 200x31:yuv411p; do
        source="testsrc2=s=256x32:d=0.04,format=${picture#*:},crop=$(echo "${picture%:*}" | tr x :):exact=1,loop=3:1"
        run_for_reference -nostdin -v error -filter_complex "$source" -f rawvideo - >"$scratch/wanted"
        $target_exec ./ffmpeg -nostdin -v error -filter_complex \
            "$source,fieldmatch_gpu=bff:pcn_ub:combmatch=full:chroma=1:blocky=64" -f rawvideo - >"$scratch/got"
        must_equal "$scratch/got" "$scratch/wanted" "a still picture of $picture is changed"
    done
}

# Frames that grow or shrink are judged at the first size. The originals overrun their buffers.
telecine_sizes() {
    for change in + -; do
        run_twins -nostdin -filter_complex "$(film 64x48 yuv420p),scale_gpu=128${change}2*n:96${change}2*n:eval=frame,
            fieldmatch_gpu=combmatch=full,decimate_gpu" -fps_mode passthrough -f framecrc - >"$scratch/got"
        [ "$(grep -c '^0,' "$scratch/got")" = 24 ] || fail "not 24 frames"
    done
}

# telecine_is_refused FILTER MESSAGE
telecine_is_refused() {
    if $target_exec ./ffmpeg -nostdin -v error -filter_complex "testsrc2=s=64x48:d=0.04,$1" -f null - 2>"$log"; then
        fail "$1 is accepted"
    fi
    expect "$log" "$2"
}

telecine_refusals() {
    telecine_is_refused decimate_gpu=blockx=24 'must be power of two'
    telecine_is_refused format=yuv410p,decimate_gpu=blockx=4 'at least one chroma sample'
    telecine_is_refused fieldmatch_gpu=combpel=999 'Combed pixel should not be larger'
}
