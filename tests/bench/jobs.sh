# What the benchmark times. run defines the verbs.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # up and down are set by job

# on_planes WEIGHTS RDIV
on_planes() { echo "0m=$1:1m=$1:2m=$1:0rdiv=$2:1rdiv=$2:2rdiv=$2"; }
SHARPEN=$(on_planes '0 -1 0 -1 5 -1 0 -1 0' 1)
BOX=$(on_planes "$(yes 1 | head -n 49 | paste -s -d ' ' -)" 1/49)
CHAIN="bwdif_gpu,scale_gpu=1280:720:flags=lanczos,convolution_gpu=$SHARPEN"

deinterlacing_peers() {
    peer bwdif_vulkan vulkan "$up,bwdif_vulkan=send_field,$down"
    peer bwdif_cuda cuda "$up,bwdif_cuda=send_field,$down"
}

scaling_peers() {
    peer zscale cpu zscale=1920:1080:filter=lanczos
    peer scale_cuda cuda "$up,scale_cuda=1920:1080:interp_algo=lanczos,$down"
    peer scale_vulkan vulkan "$up,scale_vulkan=1920:1080,$down" # bilinear: it has no lanczos
    peer libplacebo vulkan "libplacebo=w=1920:h=1080:downscaler=lanczos,format=$format"
}

chain_peers() {
    peer bwdif_cuda+scale_cuda cuda \
        "$up,bwdif_cuda=send_field,scale_cuda=1280:720:interp_algo=lanczos,$down,convolution=$SHARPEN"
    peer bwdif_vulkan+libplacebo vulkan \
        "$up,bwdif_vulkan=send_field,libplacebo=w=1280:h=720:downscaler=lanczos,$down,convolution=$SHARPEN"
}

# ladder SCALER OPTIONS: three sizes from one input.
ladder() { echo "split=3[a][b][c];[a]$1=1920:1080:$2;[b]$1=1280:720:$2;[c]$1=640:360:$2"; }

job deint-1080 1920x1080 yuv420p bwdif_gpu
deinterlacing_peers

job deint-2160 3840x2160 yuv420p bwdif_gpu
deinterlacing_peers
from_pinned
kernel_time bwdif_cuda cuda bwdif_cuda=send_field
start_up bwdif_vulkan vulkan "$up,bwdif_vulkan=send_field,$down"

job deinterlace-1080 1920x1080 yuv420p deinterlace_gpu
peer bwdif cpu bwdif

job deinterlace-fast-1080 1920x1080 yuv420p deinterlace_gpu=quality=fast

job conv3-2160 3840x2160 yuv420p "convolution_gpu=$SHARPEN"
peer convolution_opencl opencl "$up,convolution_opencl=$SHARPEN,$down"
from_pinned
kernel_time convolution_opencl opencl "convolution_opencl=$SHARPEN"
start_up convolution_opencl opencl "$up,convolution_opencl=$SHARPEN,$down"

job conv7-2160 3840x2160 yuv420p "convolution_gpu=$BOX"
peer convolution_opencl opencl "$up,convolution_opencl=$BOX,$down"

job scale-2160 3840x2160 yuv420p scale_gpu=1920:1080:flags=lanczos
scaling_peers
from_pinned
kernel_time scale_cuda cuda scale_cuda=1920:1080:interp_algo=lanczos

job scale-2160-10bit 3840x2160 yuv420p10 scale_gpu=1920:1080:flags=lanczos
scaling_peers

job chain-1080 1920x1080 yuv420p "$CHAIN"
chain_peers
ways_of_use

job idet-chain-1080 1920x1080 yuv420p "idet_gpu,$CHAIN"

job ladder-2160 3840x2160 yuv420p "$(ladder scale_gpu flags=lanczos)"
peer zscale cpu "$(ladder zscale filter=lanczos)"
peer scale_cuda cuda "$up,$(ladder scale_cuda "interp_algo=lanczos,$down")"
from_pinned

job transcode-1080 mpeg2 yuv420p "$CHAIN"
chain_peers

# one_filter NAME OPTIONS [API...]: a twin at 2160p, and its namesakes on those APIs.
one_filter() {
    stem=$1 options=${2:+=$2}
    shift 2
    job "$stem-2160" 3840x2160 yuv420p "${stem}_gpu$options"
    for api; do peer "${stem}_$api" "$api" "$up,${stem}_$api$options,$down"; done
}

one_filter unsharp '' opencl
one_filter avgblur sizeX=3:sizeY=3 opencl vulkan
one_filter gblur sigma=2 vulkan
one_filter sobel '' opencl
one_filter prewitt '' opencl
one_filter roberts '' opencl
one_filter scharr ''
one_filter kirsch ''
one_filter transpose dir=clock cuda opencl vulkan
one_filter hflip '' vulkan
one_filter vflip '' vulkan
one_filter crop 2880:2160
one_filter pad w=4096:h=2304:x=128:y=72 cuda opencl

LOGO=testsrc2=s=960x540:d=0.04:alpha=160,format=yuva420p
job overlay-2160 3840x2160 yuv420p "null[a];${LOGO}[b];[a][b]overlay_gpu=x=80:y=80" 1
for api in cuda opencl vulkan; do
    [ $api != vulkan ] || LOGO=${LOGO%=*}=$format # it takes no alpha on this format
    peer "overlay_$api" "$api" "${up}[a];$LOGO,${up}[b];[a][b]overlay_$api=x=80:y=80,$down"
done

one_filter cas strength=0.5
one_filter deband ''
one_filter hqdn3d ''
one_filter boxblur 20:2 opencl
one_filter eq 1.2:0.1:1.3:1.5
one_filter hue 30:1.2
one_filter lut negval
one_filter lutyuv negval
one_filter negate ''
one_filter fade in:0:60000
one_filter colorspace bt709:iall=bt2020:irange=tv
one_filter decimate cycle=4
one_filter drawtext 'text=Frame %{n}:fontsize=96:box=1:boxcolor=black@0.5'

job nlmeans-1080 1920x1080 yuv420p nlmeans_gpu=s=4
for api in opencl vulkan; do peer "nlmeans_$api" "$api" "$up,nlmeans_$api=s=4,$down"; done

job fieldmatch-1080 1920x1080 yuv420p,telecine fieldmatch_gpu

for stack in hstack vstack xstack; do
    job "$stack-1080" 1920x1080 yuv420p "split,${stack}_gpu"
done

printf '1\n00:00:00,000 --> 99:00:00,000\nTwo lines of words,\nfrom start to end\n' >"$work/words.srt"
job subtitles-2160 3840x2160 yuv420p "subtitles_gpu=$work/words.srt"
"$ffmpeg" -nostdin -v quiet -y -i "$work/words.srt" "$work/words.ass" || : # not in every build
job ass-2160 3840x2160 yuv420p "ass_gpu=$work/words.ass"

job lutrgb-2160 3840x2160 gbrp lutrgb_gpu=negval
job curves-2160 3840x2160 gbrp curves_gpu=vintage
job colorchannelmixer-2160 3840x2160 gbrp colorchannelmixer_gpu=.39:.77:.19:0:.35:.69:.17:0:.27:.53:.13
job haldclut-2160 3840x2160 gbrp 'null[a];haldclutsrc=8,trim=end_frame=1,format=gbrp[b];[a][b]haldclut_gpu' 1

awk 'BEGIN {
    print "LUT_3D_SIZE 33"
    for (i = 0; i < 33 ^ 3; i++)
        print sqrt(i % 33 / 32), int(i / 33) % 33 / 32, int(i / 33 ^ 2) / 36
}' >"$work/look.cube"
job lut3d-2160 3840x2160 gbrp10 "lut3d_gpu=$work/look.cube"
peer libplacebo vulkan "libplacebo=lut=$work/look.cube:lut_type=native,format=$format"

HDR10=setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084
job tonemap-2160 3840x2160 "yuv420p10,$HDR10" tonemap_gpu=format=yuv420p
peer zscale+tonemap cpu zscale=t=linear,format=gbrpf32le,zscale=p=bt709,tonemap=hable,zscale=t=bt709:m=bt709:r=tv,format=yuv420p
peer libplacebo vulkan libplacebo=tonemapping=bt.2390:colorspace=bt709:color_primaries=bt709:color_trc=bt709:format=yuv420p
peer tonemap_opencl opencl "format=p010,$up,tonemap_opencl=hable:format=nv12,hwdownload,format=nv12"
