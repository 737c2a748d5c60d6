# The whole jobs that the benchmark times. whole.sh defines the verbs, and jobs.sh the ladder and the LUT.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # work is set by run

# grainy SIZE: enlarged footage would be easier to decode than any camera's.
grainy() { echo "scale=$1,setsar=1,format=yuv420p,noise=c0s=6:c0f=t"; }

WEAVE="setfield=tff,separatefields,select='lt(mod(n+1,4),2)',weave,setpts=N/25/TB"
AS_HDR10='setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709,zscale=t=smpte2084:p=bt2020:m=bt2020nc:npl=400,format=yuv420p10'
H264='-c:v libx264 -preset veryfast'
ON_CUDA='-hwaccel_output_format cuda'
ON_VULKAN=$(device_options vulkan)
FROM_CUDA=hwdownload,format=nv12

whole_job broadcast 1000 "$(grainy 1920:1080),$WEAVE" "$H264 -flags +ildct+ilme" "$H264" \
    bwdif_gpu,scale_gpu=1280:720:flags=lanczos,unsharp_gpu
whole_peer bwdif_cuda+scale_cuda cuda "$ON_CUDA" \
    "bwdif_cuda=send_field,scale_cuda=1280:720:interp_algo=lanczos,$FROM_CUDA,unsharp"

whole_job phone 160 "$(grainy 1920:1080)" "$H264" "$H264" scale_gpu=1280:720:flags=bicubic
whole_peer scale_cuda cuda "$ON_CUDA" "scale_cuda=1280:720:interp_algo=bicubic,$FROM_CUDA"

whole_job ladder 600 "$(grainy 3840:2160)" "$H264" "$H264" "$(ladder scale_gpu flags=bicubic)"
whole_peer scale_cuda cuda "$ON_CUDA" "$(ladder scale_cuda "interp_algo=bicubic,$FROM_CUDA")"

whole_job hdr 480 "$(grainy 3840:2160),$AS_HDR10" '-c:v libx265 -preset ultrafast' "$H264" \
    scale_gpu=1920:1080:flags=bicubic,tonemap_gpu=hable:format=yuv420p \
    scale=1920:1080:flags=bicubic,zscale=t=linear,format=gbrpf32le,zscale=p=bt709,tonemap=hable,zscale=t=bt709:m=bt709:r=tv,format=yuv420p
whole_peer scale_cuda+tonemap_opencl cuda "$ON_CUDA $(device_options opencl)" \
    scale_cuda=1920:1080:interp_algo=bicubic,hwdownload,format=p010,hwupload,tonemap_opencl=hable:format=nv12,hwdownload,format=nv12
whole_peer libplacebo software "$ON_VULKAN" \
    libplacebo=w=1920:h=1080:tonemapping=hable:colorspace=bt709:color_primaries=bt709:color_trc=bt709:format=yuv420p

whole_job dailies 300 "$(grainy 3840:2160)" "$H264" "$H264" \
    "lut3d_gpu=$work/look.cube,scale_gpu=1920:1080:flags=bicubic,format=yuv420p"
whole_peer libplacebo software "$ON_VULKAN" \
    "libplacebo=w=1920:h=1080:lut=$work/look.cube:lut_type=normalized:format=yuv420p"

whole_job restore 100 "$(grainy 720:576),$WEAVE" '-c:v mpeg2video -q:v 4 -flags +ildct+ilme' "$H264" \
    bwdif_gpu,nlmeans_gpu=s=3,scale_gpu=1440:1080:flags=bicubic
whole_peer bwdif_vulkan+nlmeans_vulkan+scale_vulkan software "$ON_VULKAN" \
    hwupload,bwdif_vulkan=send_field,nlmeans_vulkan=s=3,scale_vulkan=1440:1080,hwdownload,format=yuv420p

whole_job loader 800 "$(grainy 3840:2160)" "$H264" '-c:v rawvideo' scale_gpu=640:360:flags=bicubic,format=rgb24
whole_peer scale_cuda cuda "$ON_CUDA" "scale_cuda=640:360:interp_algo=bicubic,$FROM_CUDA,format=rgb24"

# A GPU cannot pay in these two, so they show what auto costs.
whole_job thumbnail 1 "$(grainy 1920:1080)" "$H264" '-c:v mjpeg' scale_gpu=320:180:flags=bicubic,format=yuvj420p
whole_job lone-crop 600 "$(grainy 1920:1080)" "$H264" "$H264" crop_gpu=1440:1080
