/* The uses of filters in which the test of traits looks for them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "config.h"
#include "libavfilter/gpu/compat.h"
#include "libavfilter/gpu/trait_names.h"
#include "libavutil/avstring.h"
#include "traits.h"

/** Makes the frames narrower in mid-stream. */
#define NARROWED "sendcmd=c='0.2 scale w 32',scale,"
/** Gives out buffers that are easy to tell by their stride. */
#define PADDED ",pad=512:96"
/** Sets a coordinate of the rectangle, as find_rect does. */
#define MARKED(coordinate) "metadata=mode=add:key=lavfi.rect." coordinate ":value=8,"

/* clang-format off */
const Case trait_cases[] = {
    { "acue",          "acue=cue=2000000",                            TIMED },
    { "addroi",        "addroi=0:0:16:16",                            PASSES },
    { "adrawgraph",    "adrawgraph=m1=index:max=24:s=64x48",          REUSES },
    { "agraphmonitor", "agraphmonitor=s=320x96",                      TIMED },
    { "alatency",      "anull,alatency",                              TIMED },
    { "alphamerge",    NULL,                                          IGNORES_END },
    { "arealtime",     NULL,                                          TIMED },
    { "asendcmd",      "asetpts;asendcmd=c='0.2 asetpts expr PTS+9'", TIMED },
    { "bbox",          NULL,                                          REPORTS | KEEPS, PASSES },
    { "bench",         "bench=start,fps,bench=stop",                  PASSES | TIMED | REPORTS },
    { "blackdetect",   "blackdetect=d=0:pic_th=0",                    REPORTS },
    { "blackframe",    "blackframe=amount=0",                         REPORTS },
    { "blend",         "blend=all_mode=average",                      IGNORES_END },
    { "blockdetect",   NULL,                                          REPORTS },
    { "blurdetect",    NULL,                                          REPORTS },
    { "buffer",        "null",                                        SOURCE | KEEPS },
    { "ccrepack",      NULL,                                          PASSES },
    { "colordetect",   "lut=c0=99:c1=99:c2=99:enable='lt(n,4)',"
                       "colordetect",                                 IGNORES_END | REPORTS },
    { "concat",        NULL,                                          PASSES | IGNORES_END },
    { "concat",        "concat=n=2:v=1:a=1",                          PASSES | IGNORES_END },
    { "concat",        "concat" PADDED,                               FORWARDS },
    { "convolve",      NULL,                                          REUSES },
    { "copy",          NULL,                                          COPIES, PASSES | KEEPS },
    { "corr",          NULL,                                          IGNORES_END | REPORTS },
    { "crop",          "crop=32:32",                                  KEEPS, PASSES },
    { "crop",          "sendcmd=c='0.2 crop w 32',crop",              RESIZES },
    { "cropdetect",    NULL,                                          REPORTS },
    { "cue",           "cue=cue=2000000",                             PASSES | TIMED },
    { "deconvolve",    NULL,                                          REUSES },
    { "dejudder",      NULL,                                          PASSES },
    { "deshake",       "deshake=filename=report",                     REPORTS },
    { "detelecine",    NULL,                                          REUSES },
    { "drawgraph",     "drawgraph=m1=index:max=24:s=64x48",           REUSES },
    { "extractplanes", "extractplanes=y+u",                           IGNORES_END },
#if GPU_HOST < 8 /* In each series, the other's graph spins while the answer is late. */
    { "feedback",      NULL,                                          TIMED },
#else
    { "feedback",      "[in][back]feedback[out][on];"
                       "[on][late]overlay[back]",                     TIMED },
#endif
    { "find_rect",     "find_rect=object.pgm:threshold=1:mipmaps=1",  REPORTS },
    { "format",        "format=yuv420p",                              PASSES },
    { "format",        "format=yuv420p" PADDED,                       FORWARDS },
    { "fps",           "fps=40",                                      PASSES, IGNORES_END | TIMED },
    { "framepack",     NULL,                                          TIMED },
    { "framestep",     "framestep=3",                                 PASSES },
    { "freezedetect",  "freezedetect=n=1:d=0.2",                      IGNORES_END | REPORTS },
    { "freezeframes",  "freezeframes=first=2:last=5:replace=1",       PASSES | TIMED, IGNORES_END },
    { "fsync",         "fsync=file=sync.map",                         PASSES },
    { "graphmonitor",  "graphmonitor=s=320x96",                       TIMED },
    { "haldclut",      "scale=8:8[table];[in][table]haldclut",        IGNORES_END },
    { "hflip",         NULL,                                          0, PASSES | REUSES },
    { "hflip",         NULL,                                          0, KEEPS | COPIES | MARGINS },
    { "hflip",         NARROWED "hflip",                              0, RESIZES },
#if GPU_HOST >= 9
    { "hqdn3d",        NARROWED "hqdn3d",                             RESIZES },
#endif
    { "hstack",        NULL,                                          IGNORES_END, TIMED },
    { "hstack",        "hstack=shortest=1",                           IGNORES_END | ENDS_EARLY },
    { "identity",      NULL,                                          IGNORES_END | REPORTS },
    { "idet",          NULL,                                          REPORTS | KEEPS, PASSES },
    { "interleave",    NULL,                                          PASSES | IGNORES_END },
    { "interleave",    "interleave=duration=shortest",                IGNORES_END | ENDS_EARLY },
    { "interleave",    "interleave" PADDED,                           FORWARDS },
    { "latency",       "null,latency",                                PASSES | TIMED },
    { "latency",       "framestep=step=3,latency",                    REPORTS },
    { "loop",          "loop=loop=2:size=4:start=3",                  PASSES | IGNORES_END | KEEPS },
    { "loop",          "loop=loop=2:size=99",                         PASSES | IGNORES_END },
    { "loop",          "loop=loop=-1:size=4",                         ENDS_EARLY },
    { "lut2",          "lut2=c0=x+y",                                 IGNORES_END },
    { "maskedmerge",   NULL,                                          IGNORES_END },
    { "mergeplanes",   "mergeplanes=0x001112:yuv420p",                IGNORES_END },
    { "metadata",      "metadata=select:index:9:function=less",       PASSES },
    { "metadata",      "metadata=add:key:value",                      PASSES },
    { "metadata",      "metadata=modify:index:0",                     PASSES },
    { "metadata",      "metadata=delete",                             PASSES },
    { "metadata",      "metadata=print",                              PASSES | REPORTS },
    { "mix",           NULL,                                          IGNORES_END },
    { "msad",          NULL,                                          IGNORES_END | REPORTS },
    { "noformat",      "noformat=rgb24",                              PASSES },
    { "noformat",      "noformat=rgb24" PADDED,                       FORWARDS },
    { "null",          NULL,                                          PASSES, TIMED | ENDS_EARLY },
    { "null",          NULL,                                          0, REPORTS | SOURCE },
    { "null",          NULL,                                          0, COPIES },
    { "null",          "null" PADDED,                                 0, FORWARDS },
    { "oscilloscope",  NULL,                                          TIMED },
    { "overlay",       "overlay=8:8",                                 IGNORES_END },
    { "overlay",       "overlay=8:8:eof_action=pass",                 IGNORES_END },
    { "overlay",       "overlay=8:8:eof_action=endall",               IGNORES_END | ENDS_EARLY },
    { "pad",           NARROWED "pad=iw+8:eval=frame",                RESIZES },
    { "pad",           "pad=512:96",                                  MARGINS },
    { "paletteuse",    "scale=16:16[set];[in][set]paletteuse",        IGNORES_END },
    { "perms",         "perms=rw",                                    KEEPS, PASSES },
    { "premultiply",   NULL,                                          IGNORES_END },
    { "psnr",          NULL,                                          IGNORES_END | REPORTS },
    { "qp",            "qp=5",                                        PASSES },
    { "random",        "random=frames=4",                             PASSES },
    { "realtime",      NULL,                                          PASSES | TIMED },
    { "reverse",       NULL,                                          PASSES | KEEPS },
    { "scale",         "scale=32:32",                                 IGNORES_END, PASSES },
    { "scale",         NARROWED "null",                               RESIZES },
    { "scale2ref",     "scale2ref=32:32",                             0, PASSES },
    { "scale2ref",     NARROWED "[in]scale2ref=iw/2:ih:eval=frame",   RESIZES },
    { "scdet",         "scdet=threshold=0",                           IGNORES_END | REPORTS },
    { "segment",       "segment=frames=5|9",                          PASSES },
    { "select",        "select='mod(n,3)':outputs=2",                 PASSES | IGNORES_END },
    { "select",        "select='gte(scene,0)'",                       IGNORES_END | KEEPS, PASSES },
    { "select",        "select=e='gte(scene,0)'",                     0, PASSES },
    { "sendcmd",       "setpts;sendcmd=c='0.2 setpts expr PTS+9'",    PASSES | TIMED },
    { "setdar",        "setdar=2",                                    PASSES },
    { "setfield",      "setfield=bff",                                PASSES },
    { "setparams",     "setparams=range=pc:colorspace=bt709",         PASSES },
    { "setpts",        "setpts=2*PTS",                                PASSES | IGNORES_END, TIMED },
    { "setpts",        "setpts=RTCTIME",                              TIMED },
    { "setpts",        "setpts=1000*time(0)",                         TIMED },
    { "setrange",      "setrange=pc",                                 PASSES },
    { "setsar",        "setsar=2",                                    PASSES },
    { "settb",         "settb=1/1000",                                PASSES | IGNORES_END },
    { "showinfo",      NULL,                                          REPORTS, PASSES },
    { "showinfo",      "showinfo=checksum=0",                         REPORTS | PASSES },
    { "shuffleframes", "shuffleframes=2 -1 0",                        PASSES },
    { "sidedata",      "sidedata=select:A53_CC",                      PASSES },
    { "sidedata",      "sidedata=delete",                             PASSES },
    { "signature",     "signature=filename=report",                   REPORTS },
    { "siti",          "siti=print_summary=1",                        REPORTS },
    { "split",         NULL,                                          PASSES | IGNORES_END },
    { "ssim",          NULL,                                          IGNORES_END | REPORTS },
    { "ssim360",       NULL,                                          IGNORES_END | REPORTS },
    { "streamselect",  "streamselect=map=1",                          PASSES | IGNORES_END },
    { "thistogram",    NULL,                                          REUSES },
    { "thumbnail",     "thumbnail=4",                                 REPORTS },
    { "tpad",          "tpad=2:3:clone:clone",                        PASSES, IGNORES_END },
    { "tpad",          "tpad=2:3:add:add",                            PASSES },
    { "trim",          "trim=start_frame=2:end_frame=9",              PASSES | IGNORES_END | ENDS_EARLY },
    { "trim",          "trim=start_frame=2",                          IGNORES_END },
    { "vfrdet",        NULL,                                          PASSES | REPORTS },
    { "vif",           NULL,                                          IGNORES_END | REPORTS },
    { "vmafmotion",    NULL,                                          REPORTS },
    { "vstack",        NULL,                                          IGNORES_END },
    { "xcorrelate",    "scale=8:8[small];[in][small]xcorrelate",      REUSES },
    { "xpsnr",         NULL,                                          IGNORES_END | REPORTS },
    { "xstack",        NULL,                                          IGNORES_END },

#if GPU_HOST < 8
    { "dedot",      NULL,                  TIMED },
    { "fieldmatch", NULL,                  TIMED },
    { "fsync",      "fsync=file=sync.map", TIMED },
    { "segment",    "segment=frames=5|9",  TIMED },
#else
    { "dedot",      NULL,                  0, TIMED },
    { "fieldmatch", NULL,                  0, TIMED },
    { "fsync",      "fsync=file=sync.map", 0, TIMED },
    { "segment",    "segment=frames=5|9",  IGNORES_END, TIMED },
#endif
#if GPU_HOST >= 9
    { "decimate",   NULL,                  0, TIMED },
    { "decimate",   "decimate=ppsrc=1",    TIMED },
    { "fieldmatch", "fieldmatch=ppsrc=1",  TIMED },
#endif

    /* These pass frames only while they have nothing to do. */
    { "cover_rect", MARKED("x") MARKED("y") MARKED("w") MARKED("h") "cover_rect", 0, PASSES },
    { "fspp",       "fspp=qp=5",                                                  0, PASSES },
    { "spp",        "spp=qp=5",                                                   0, PASSES },
    { "uspp",       "uspp=quality=1:qp=5",                                        0, PASSES },

    /* These are here for the sweep, because with their defaults they fail or are slow. */
    { "alphaextract",    "format=yuva420p,alphaextract" },
    { "colormatrix",     "colormatrix=bt601:bt709" },
    { "colorspace",      "colorspace=all=bt709:iall=bt2020" },
    { "delogo",          "delogo=8:8:8:8" },
    { "fieldhint",       "fieldhint=fields.hint:pattern" },
    { "geq",             "geq=X" },
    { "mandelbrot",      "mandelbrot=s=64x48" },
    { "pixscope",        "scale=640:480,pixscope" },
    { "removelogo",      "scale=4:4,removelogo=object.pgm" },
    { "showspectrumpic", "showspectrumpic=s=64x64:legend=0" },
    { "untile",          "untile=2x2" },
    { NULL },
};
/* clang-format on */

int needs_library(const char *name)
{
    static const char *const interfaces[] = {
        "_amf", "_cuda",  "_d3d",          "_gpu", "_npp",    "_opencl",
        "_qsv", "_vaapi", "_videotoolbox", "_vt",  "_vulkan",
    };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(interfaces); i++)
        if (strstr(name, interfaces[i]))
            return 1;
    return av_match_name(name, "ass,azmq,coreimage,coreimagesrc,ddagrab,derain,dnn_classify,"
                               "dnn_detect,dnn_processing,drawtext,drawvg,frei0r,frei0r_src,"
                               "iccdetect,iccgen,lcevc,lensfun,libplacebo,libvmaf,ocio,ocr,ocv,"
                               "openclsrc,qrencode,qrencodesrc,quirc,sr,subtitles,vidstabdetect,"
                               "vidstabtransform,zmq,zscale");
}

int is_left_out_of_sweep(const char *name)
{
    const int gives_only_audio  = av_match_name(name, "asegment,asplit,astreamselect");
    const int needs_other_input = av_match_name(name, "amovie,buffer,hwdownload,movie,nnedi");

    return gives_only_audio || needs_other_input || needs_library(name);
}

int is_standard(const char *name)
{
    if (av_match_name(name,
                      "blackframe,cover_rect,cropdetect,find_rect,fspp,hqdn3d,signature,spp,uspp"))
        return CONFIG_GPL;
    if (av_match_name(name, "colordetect"))
        return GPU_HOST >= 8;
    return 1;
}
