/* A graph for every variant of every kernel. The test fate-gpu-tool-originals runs them with the
 * CPU filters, and prints the checksum that a new one needs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config_components.h"
#include "libavfilter/version_major.h"
#include "libavutil/macros.h"
#include "cases.h"

#define EXACT   "+accurate_rnd+bitexact"
#define SHARPEN "0 -1 0 -1 5 -1 0 -1 0"
#define BLUR    "1 4 6 4 1 4 16 24 16 4 6 24 36 24 6 4 16 24 16 4 1 4 6 4 1"
/* Its sums pass 2^24, where turning them into floats has to round to the nearest. */
#define BINOMIAL                                                                                   \
    "1 6 15 20 15 6 1 "                                                                            \
    "6 36 90 120 90 36 6 "                                                                         \
    "15 90 225 300 225 90 15 "                                                                     \
    "20 120 300 400 300 120 20 "                                                                   \
    "15 90 225 300 225 90 15 "                                                                     \
    "6 36 90 120 90 36 6 "                                                                         \
    "1 6 15 20 15 6 1"
#define OVERLAY(main, logo, format)                                                                \
    "split[a][b];[a]scale_gpu=flags=bicubic" EXACT ",format=" main "[main];"                       \
    "[b]scale_gpu=90:50:flags=bicubic" EXACT ",format=" logo "[logo];"                             \
    "[main][logo]overlay_gpu=34:18:format=" format
/* In whichever font fontconfig finds. */
#define TEXT                                                                                       \
    "drawtext_gpu=text=Frame "                                                                     \
    "%{n}:fontsize=60:x=5:y=21:fontcolor=red@0.8:borderw=2:box=1:boxcolor=blue@0.4"
#define HDR(transfer) "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=" transfer ","

/* clang-format off */
const Case cases[] = {
    { "avgblur-8",      AV_PIX_FMT_YUV420P,      0xAE13ECE8, "avgblur_gpu=3:sizeY=5" },
    { "avgblur-16",     AV_PIX_FMT_YUV444P16LE,  0x8FE7FB94, "avgblur_gpu=6" },
    { "avgblur-wide",   AV_PIX_FMT_GRAY16LE,     0x816809B0, "avgblur_gpu=130:sizeY=40" },
    { "bwdif-8",        AV_PIX_FMT_YUV420P,      0xCABC0479, "bwdif_gpu" },
    { "bwdif-10",       AV_PIX_FMT_YUV422P10LE,  0xD77C166D, "bwdif_gpu" },
    { "convolution-8",  AV_PIX_FMT_YUV420P,      0xEF2042AF, "convolution_gpu=" SHARPEN ":" BLUR },
    { "convolution-16", AV_PIX_FMT_YUV444P16LE,  0xA621796A, "convolution_gpu=" BLUR ":" SHARPEN },
    { "convolution-7x7", AV_PIX_FMT_GRAY16LE,    0x5C9B6440, "convolution_gpu=" BINOMIAL },
    { "edges-8",        AV_PIX_FMT_YUV420P,      0x7464E96A, "sobel_gpu=scale=0.3" },
    { "edges-12",       AV_PIX_FMT_YUV444P12LE,  0xB95D687C, "scharr_gpu" },
    { "gblur-8",        AV_PIX_FMT_YUV420P,      0x455647C5, "gblur_gpu=1.5:2" },
    { "gblur-16",       AV_PIX_FMT_YUV444P16LE,  0xD483F092, "gblur_gpu=3" },
    { "gblur-float",    AV_PIX_FMT_GRAYF32LE,    0xACA6FBA4, "gblur_gpu=2" },
    { "idet-8",         AV_PIX_FMT_YUV420P,      0xC380D464, "idet_gpu=intl_thres=1:rep_thres=1" },
    { "idet-16",        AV_PIX_FMT_YUV444P16LE,  0xB9992671, "idet_gpu=intl_thres=1:rep_thres=1" },
    { "layout",         AV_PIX_FMT_NV12,         0x4B175F8A, LAYOUT_GRAPH },
    { "overlay-8",      AV_PIX_FMT_YUVA420P,     0xE547A8C0, OVERLAY("yuv420p", "yuva420p", "yuv420") },
    { "overlay-10",     AV_PIX_FMT_YUVA420P10LE, 0x52A378E8, OVERLAY("yuv420p10le", "yuva420p10le", "yuv420p10") },
    { "place-8",        AV_PIX_FMT_YUV420P,      0xA71E0FE0, "crop_gpu=150:80:14:6,hflip_gpu,pad_gpu=180:100:10:8" },
    { "place-rgb",      AV_PIX_FMT_RGB24,        0x513D0400, "transpose_gpu,vflip_gpu" },
    { "scale-down",     AV_PIX_FMT_YUV420P,      0x4E19E209, "scale_gpu=120:62:flags=lanczos" EXACT },
    { "scale-up",       AV_PIX_FMT_YUV422P10LE,  0x969FEF09, "scale_gpu=310:170:flags=bicubic" EXACT },
    { "scale-nv12",     AV_PIX_FMT_NV12,         0xD9EC7E24, "scale_gpu=160:90:flags=bilinear" EXACT },
    { "scale-to-rgb",   AV_PIX_FMT_YUV420P,      0x58C5A98F, "scale_gpu=160:90:flags=bicubic" EXACT ",format=rgb24" },
    { "scale-from-rgb", AV_PIX_FMT_BGRA,         0xEB7C8AA1, "scale_gpu=flags=bicubic" EXACT ",format=yuv420p10le" },
    { "scale-matrix",   AV_PIX_FMT_YUV444P,      0x22179134, "scale_gpu=in_color_matrix=bt601:out_color_matrix=bt709:flags=bicubic" EXACT },
#if LIBAVFILTER_VERSION_MAJOR >= 12
    { "scale-packed",   AV_PIX_FMT_Y210LE,       0x3B32B21E, "scale_gpu=160:90:flags=bicubic" EXACT ",format=rgb565be" },
    { "scale-float",    AV_PIX_FMT_GBRPF32LE,    0x3FD6680F, "scale_gpu=160:90:flags=bicubic" EXACT ",format=gbrpf32le" },
    { "scale-colours",  AV_PIX_FMT_RGB48LE,      LOCAL_CHECKSUM,
      "scale_gpu=in_primaries=bt2020:out_primaries=bt709:intent=saturation:flags=bicubic" EXACT },
    { "channel-mixer",  AV_PIX_FMT_RGB24,        0xE70E6148, "colorchannelmixer_gpu=.39:.77:.19:0:.35:.69:.17:pc=nrm:pa=0.7" },
    { "colorspace",     AV_PIX_FMT_YUV420P,      LOCAL_CHECKSUM, "colorspace_gpu=bt2020:iall=bt709:irange=tv:range=tv:format=yuv422p10" },
    { "haldclut",       AV_PIX_FMT_RGB48LE,      0x573B0C83, "split[a][b];[b]crop_gpu=27:27[b];[a][b]haldclut_gpu" },
    { "hue",            AV_PIX_FMT_YUV420P10LE,  0x675D076B, "hue_gpu=h=60:s=1.5:b=1" },
    { "lut",            AV_PIX_FMT_YUV420P,      0x672772C3, "lutyuv_gpu=negval:val/2" },
    { "lut3d",          AV_PIX_FMT_GBRPF32LE,    0xB4681F96, "lut3d_gpu=interp=prism" },
#if CONFIG_DRAWTEXT_GPU_FILTER
    { "text-8",         AV_PIX_FMT_YUVA420P,     LOCAL_CHECKSUM, TEXT },
    { "text-10",        AV_PIX_FMT_P010LE,       LOCAL_CHECKSUM, TEXT },
#endif
    { "stack",          AV_PIX_FMT_YUV420P,      0xAE75D1A1, "split=3,xstack_gpu=3:0_0|w0_6|50_70:fill=red" },
    { "decimate-8",     AV_PIX_FMT_YUV420P,      0xD8D59300, "decimate_gpu=4:scthresh=100" },
    { "decimate-16",    AV_PIX_FMT_YUV444P16LE,  0x45168454, "decimate_gpu=4:scthresh=100" },
    { "fieldmatch",     AV_PIX_FMT_YUV420P,      0xE5CC07C5,
      "separatefields,trim=start_frame=1,weave,fieldmatch_gpu=mode=pcn_ub:scthresh=0:chroma=1:combpel=256" },
#if CONFIG_BOXBLUR_GPU_FILTER
    { "boxblur-8",      AV_PIX_FMT_YUV420P,      0x62171C49, "boxblur_gpu" },
    { "boxblur-16",     AV_PIX_FMT_YUV444P16LE,  0x3FF0DB35, "boxblur_gpu=21:3:5:1" },
#endif
    { "cas-8",          AV_PIX_FMT_YUV420P,      0x22A690CE, "cas_gpu=0.5" },
    { "cas-16",         AV_PIX_FMT_YUV444P16LE,  0x79E15B8F, "cas_gpu=0.9" },
    { "deband-8",       AV_PIX_FMT_YUV420P,      LOCAL_CHECKSUM, "deband_gpu=0.2:0.2:0.2" },
    { "deband-16",      AV_PIX_FMT_YUV444P16LE,  LOCAL_CHECKSUM, "deband_gpu=0.4:0.4:0.4:blur=0:coupling=1" },
#if CONFIG_HQDN3D_GPU_FILTER
    { "hqdn3d-8",       AV_PIX_FMT_YUV420P,      LOCAL_CHECKSUM, "hqdn3d_gpu=20" },
    { "hqdn3d-10",      AV_PIX_FMT_YUV422P10LE,  LOCAL_CHECKSUM, "hqdn3d_gpu=20" },
#endif
    { "deinterlace-8",  AV_PIX_FMT_YUV420P,      0x794FF7AA, "deinterlace_gpu", 1 },
    { "deinterlace-10", AV_PIX_FMT_YUV422P10LE,  0x2E11667A, "deinterlace_gpu=quality=fast", 1 },
    { "nlmeans",        AV_PIX_FMT_YUV420P,      LOCAL_CHECKSUM, "nlmeans_gpu=20:7:5:7:5" },
    { "tonemap-pq",     AV_PIX_FMT_P010LE,       0x9C7821B2, HDR("smpte2084") "tonemap_gpu=format=nv12", 1 },
    { "tonemap-hlg",    AV_PIX_FMT_YUV422P10LE,  0x38576072, HDR("arib-std-b67") "tonemap_gpu", 1 },
    { "tonemap-linear", AV_PIX_FMT_GBRPF32LE,    0xBE48CE8C, "setparams=colorspace=gbr,tonemap_gpu=hable", 1 },
#endif
    { "unsharp-8",      AV_PIX_FMT_YUV420P,      0xE8934EC1, "unsharp_gpu=5:5:1:3:3:-0.5" },
    { "unsharp-10",     AV_PIX_FMT_YUV420P10LE,  0xF0195020, "unsharp_gpu=7:7:1.5" },
    { "w3fdif-8",       AV_PIX_FMT_YUV420P,      0x8333650E, "w3fdif_gpu" },
    { "w3fdif-10",      AV_PIX_FMT_YUV422P10LE,  0x5AF6C09C, "w3fdif_gpu" },
    { "yadif-8",        AV_PIX_FMT_YUV420P,      0x3315CF2F, "yadif_gpu=send_field" },
    { "yadif-10",       AV_PIX_FMT_YUV422P10LE,  0x4629599C, "yadif_gpu=send_field" },
};
/* clang-format on */

const int nb_cases = FF_ARRAY_ELEMS(cases);
