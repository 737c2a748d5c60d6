/* Runs every variant of every built-in kernel on small pictures, for Oclgrind to watch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config_components.h"
#include "libavutil/avstring.h"
#include "libavutil/gpu/context.h"
#include "libavutil/hwcontext.h"
#include "harness.h"

#define EXACT   "+accurate_rnd+bitexact"
#define PLANAR  "gray yuv420p yuva444p16"
#define ONES_7  "1|1|1|1|1|1|1"
#define ONES_49 ONES_7 "|" ONES_7 "|" ONES_7 "|" ONES_7 "|" ONES_7 "|" ONES_7 "|" ONES_7

/* Rows are padded to 64 bytes, so only a width that fills them shows an access just past the last
 * sample. The others end one sample into a quad and a tile, or are smaller than every margin. */
#define SIZES "128x6 129x17 5x3"

typedef struct Trial {
    const char *twin;
    const char *formats, *sizes; ///< each with each
    const char *original;        ///< if it is not the twin without _gpu
    int unjudged;                ///< whether the result is not compared
    int in_hardware;
} Trial;

static const Trial trials[] = {
    { "yadif_gpu=send_field", "gray yuv420p16", "128x6 129x9 3x3" },
    { "bwdif_gpu", "gray yuv420p16", "128x10 129x9 6x8" },
    { "w3fdif_gpu", "gray yuv420p16", "128x6 129x9 1x3" },
    { "w3fdif_gpu=simple:frame", "yuv420p", "128x6 1x3" },
    { "idet_gpu", "gray yuv420p16", "128x6 129x33 1x1" },

    { "convolution_gpu=1|2|1|2|4|2|1|2|1:" ONES_49 ":" ONES_49 ":2mode=row", PLANAR, SIZES " 1x1" },
    { "convolution_gpu=" ONES_49 ":0mode=row", "gray16", "128x2 131x1" },
    { "convolution_gpu=" ONES_49 ":0mode=column", "gray", "64x3 1x17",
      "transpose,convolution=" ONES_49 ":0mode=row,transpose" },
    { "sobel_gpu", PLANAR, SIZES " 1x1" },
    { "kirsch_gpu=5", "yuv420p", "128x2" },
    { "unsharp_gpu=23:3:1:3:5:-1", "yuv444p yuv420p16", "128x6 129x17 1x8" },
    { "unsharp_gpu=3:23:1", "yuv420p", "5x45" },
    { "avgblur_gpu=3:13:2", PLANAR, SIZES " 1x1" },
    { "avgblur_gpu=70", "gray", "64x67 4x131" },
    { "avgblur_gpu=130:15:1", "gray gray16", "320x5 261x1" },
    { "gblur_gpu=2:2:5", "gray yuv420p16 grayf32", "128x4 131x5 3x131 1x1" },

    { "hflip_gpu", "yuv420p rgb24", "128x2 43x17 1x1" },
    { "hflip_gpu,vflip_gpu", "pal8 bayer_rggb16le", "64x2 33x6 1x2" },
    { "vflip_gpu", "monob rgb4", "512x2 13x3" },
    { "transpose_gpu=clock_flip", "gray yuv420p16", "64x33 3x129" },
    { "crop_gpu=iw-2:ih-2:2:2,vflip_gpu", "nv12", "128x6 131x5" },
    { "pad_gpu=128:ih+6:ow-iw:6", "yuva420p", "64x12 2x2" },

#define OVERLAY(under, at)                                                                         \
    "split[a][b];[a]scale=flags=neighbor" EXACT ",format=" under "[a];[b]hflip[b];"                \
    "[a][b]overlay_gpu=" at
    { OVERLAY("yuva420p", "0:0"), "yuva420p", "128x2 6x6" },
    { OVERLAY("yuv420p", "-3:3"), "yuva420p", "129x7" },
    { OVERLAY("nv12", "4:-2"), "yuva420p", "64x6" },
    { OVERLAY("yuva422p10", "6:-1:format=yuv422p10"), "yuva422p10", "64x3 130x5" },
    { OVERLAY("rgb24", "1:1:format=rgb"), "rgba", "64x3 3x5" },

#define SCALE(size, algorithm, to) "scale_gpu=" size ":flags=" algorithm EXACT ",format=" to
    { SCALE("65:17", "lanczos", "yuv420p"), "gray yuv420p16", "128x6 5x3 1x1" },
    { SCALE("64:5", "bicubic", "gray16"), "gray", "64x101 67x49" }, /* in several batches */
    { SCALE("1:1", "area", "gray"), "gray10", "32x4 131x7" },
    { SCALE("32:8:interl=1", "bilinear", "p010"), "nv12 uyvy422", "64x4 6x12" },
    { SCALE("33:3", "bicubic", "yuyv422"), "yuv420p", "128x2 7x5" },
    { SCALE("iw:ih", "bicubic", "yuv420p"), "nv12 yuyv422 yuv420p10", "128x8" },
    { SCALE("iw:ih", "bicubic", "bgra"), "yuva420p gbrp16", "64x2 33x5" },
    { SCALE("iw:ih", "bicubic", "nv12"), "rgb24", "64x2 66x3 129x5 1x1" },
    { SCALE("iw:ih", "bicubic", "rgba64be"), "gbrp10 rgb48be yuv420p", "32x2 7x1" },
    { SCALE("18:3", "lanczos", "gbrap16"), "gray bgr0", "32x4" },
    { SCALE("34:2:out_color_matrix=bt709", "bilinear", "yuv420p10"), "yuv420p", "64x4" },
#if GPU_HOST >= 9
    { SCALE("34:3", "bicubic", "rgb565be"), "pal8 monow rgbaf16be", "64x2 7x1" },
    { SCALE("40:2", "bicubic", "monob"), "xv30le grayf32be", "16x2" },
    { SCALE("iw:ih", "bicubic", "gbrpf32be"), "xyz12le gbrpf32le", "16x2 3x1" },
    { SCALE("iw:ih", "bicubic", "pal8"), "yuv420p", "64x2" },
    { SCALE("iw:ih:out_primaries=bt2020:intent=saturation", "bicubic", "rgb48le"), "rgb48le",
      "32x2" },

    { "negate_gpu", "yuva420p rgb24 rgb48le", "64x2 21x17 1x1" },
    { "hue_gpu=30:2:b=1", "yuv410p yuv420p10", "128x2 5x3" },
    { "colorchannelmixer_gpu=1:1:pc=nrm:pa=1", "rgb24 bgra gbrap16", "64x2 21x5" },
    { "lut3d_gpu", "rgb48le gbrp gbrapf32", "32x2 21x5" },
    { "split[a][b];[b]crop=8:8[b];[a][b]haldclut_gpu=interp=trilinear", "rgb24 gbrp10", "21x8" },
    { "colorspace_gpu=bt709:iall=bt2020:format=yuv420p", "yuv420p10 yuv444p", "64x2 130x10 2x2" },
    { "colorspace_gpu=bt709:iall=bt470bg:fast=1", "yuv422p yuv444p12", "32x2 6x2" },
#if CONFIG_DRAWTEXT_GPU_FILTER
    { "drawtext_gpu=text=Ag:x=w-9:y=h-7:borderw=1:box=1:boxborderw=3", "yuva420p p010 rgb24",
      SIZES },
#endif
#if CONFIG_ASS_GPU_FILTER
    { "ass_gpu=tests/gpu/fate/words.ass", "yuv410p rgb48", "64x18" },
#endif
    { "split=3,xstack_gpu=3:0_0|w0_0|3_2:fill=red", "yuva420p rgb24", "64x2 67x17 3x1" },
    { "decimate_gpu=2:blockx=4:blocky=64", "gray yuv420p16", "128x6 129x35 1x1" },
    { "fieldmatch_gpu=mode=pcn_ub:combdbg=pcnub:chroma=1", "yuv420p yuv444p", "64x18 33x35" },
#if CONFIG_BOXBLUR_GPU_FILTER
    { "boxblur_gpu=1:2:1:1", "gray yuva444p16", "128x6 129x9 3x3" },
    { "boxblur_gpu=9:1:4:1", "nv12", "64x20", NULL, 1 },
#endif
    { "cas_gpu=0.7:5", "yuv420p gray16", "64x2 129x5 1x1" },
    { "deband_gpu=0.3:0.3", "yuv420p gray16", "128x3 129x5 1x1" },
    { "deband_gpu=0.5:0.5:0.5:r=300:b=0:c=1", "gbrp", "288x1" },
#if CONFIG_HQDN3D_GPU_FILTER
    { "hqdn3d_gpu=40", "yuv420p yuv444p16", "64x4 129x5 3x33 1x1" },
#endif
    { "nlmeans_gpu=30:3:1:3", "yuv420p", "128x4" },
    { "nlmeans_gpu=30:5:0:3", "gray", "5x17 1x1" },
    /* The program deinterlace judges these. */
    { "deinterlace_gpu=0", "yuv420p", "5x7", NULL, 1 },
    { "deinterlace_gpu=quality=fast", "gray16", "17x5", NULL, 1 },
    /* The program tonemap judges these. */
    { "setparams=color_trc=smpte2084,tonemap_gpu=format=nv12", "p010", "128x2 129x5 1x1", NULL, 1 },
    { "setparams=color_trc=arib-std-b67:field_mode=tff,tonemap_gpu=format=yuva420p",
      "yuv420p10 yuva444p16", "128x2 5x3", NULL, 1 },
    { "tonemap_gpu=gamma", "gbrapf32", "16x2 5x5", NULL, 1 },
#endif
    /* The test ragged-edges judges these, which libswscale gets wrong. */
    { SCALE("iw:ih", "bicubic", "nv12"), "yuv420p p010", "64x2 129x5 1x1", NULL, 1 },
    { SCALE("iw:ih", "bicubic", "yuv420p"), "yuyv422 nv24", "64x1 33x5 1x1", NULL, 1 },

    { "avgblur_gpu,format=nv12", "nv12", "128x2 130x18 6x6",
      "scale,format=yuv420p,avgblur,scale,format=nv12", 0, 1 },
    { "avgblur_gpu,format=p010", "p010", "64x4 66x6", NULL, 1, 1 },
};

static AVDictionary *programs_run;

static const char *program_name(const AVGPUKernel *kernel, int variant)
{
    static char name[64];

    snprintf(name, sizeof(name), "%s/%d", kernel->name, variant);
    return name;
}

/* The linker sends the filters' calls here. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(av_gpu_dispatch) __real_av_gpu_dispatch, __wrap_av_gpu_dispatch;

int __wrap_av_gpu_dispatch(AVGPUProgram *program, const AVGPUBinding *bindings, int nb_bindings,
                           const void *params, size_t params_size, int groups_x, int groups_y)
{
    CHECK(av_dict_set(&programs_run, program_name(program->kernel, program->variant), "", 0) >= 0);
    return __real_av_gpu_dispatch(program, bindings, nb_bindings, params, params_size, groups_x,
                                  groups_y);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static AVBufferRef *hardware;

static AVFrame *to_hardware(const AVFrame *frame)
{
    AVFrame *surface  = av_frame_alloc();
    AVBufferRef *pool = av_hwframe_ctx_alloc(hardware);
    AVHWFramesContext *frames;

    CHECK(surface && pool);
    frames            = (AVHWFramesContext *)pool->data;
    frames->format    = AV_PIX_FMT_OPENCL;
    frames->sw_format = frame->format;
    frames->width     = frame->width;
    frames->height    = frame->height;
    CHECK(av_hwframe_ctx_init(pool) >= 0 && av_hwframe_get_buffer(pool, surface, 0) >= 0);
    CHECK(av_hwframe_transfer_data(surface, frame, 0) >= 0);
    CHECK(av_frame_copy_props(surface, frame) >= 0);
    av_buffer_unref(&pool);
    return surface;
}

static void filter(Graph *g, const char *description, const AVFrame *model, int in_hardware)
{
    /* Deinterlacers treat the first and the last field in a way of their own, and the filters
     * that undo telecine compare frames. */
    const int compares = strstr(description, "decimate") || strstr(description, "fieldmatch");
    const int count    = strstr(description, "dif") || compares ? 2 : 1;

    for (int i = 0; i < count; i++) {
        AVFrame *frame = make_frame(model->format, model->width, model->height, NOISE, i);
        AVFrame *input;

        frame->pts      = i;
        frame->duration = 1;
        CHECK(input = in_hardware ? to_hardware(frame) : av_frame_clone(frame));
        CHECK(i || graph_open(g, description, input) >= 0);
        CHECK(graph_push(g, input) >= 0);
        av_frame_free(&input);
        av_frame_free(&frame);
    }
    CHECK(graph_push(g, NULL) >= 0 && g->sinks[0].nb_frames);
}

static void try_picture(const Trial *t, const AVFrame *model)
{
    /* Older originals of these differ; there the differential test's stored results judge them. */
    const int judged = !t->unjudged &&
                       (GPU_HOST >= 9 || !(strstr(t->twin, "bwdif") || strstr(t->twin, "unsharp") ||
                                           strstr(t->twin, "scale_gpu") || strstr(t->twin, "p10")));
    static Graph twin, original;

    /* Oclgrind's reports follow the line of their picture. */
    fprintf(stderr, "%s %dx%d %s\n", av_get_pix_fmt_name(model->format), model->width,
            model->height, t->twin);
    use_plain_c(1);
    if (judged)
        filter(&original, t->original ? t->original : with_originals(t->twin), model, 0);
    use_plain_c(0);
    filter(&twin, t->twin, model, t->in_hardware);
    if (judged)
        CHECK_SAME(compare_sinks(twin.sinks, original.sinks, 0));
    graph_close(&twin);
    graph_close(&original);
}

static void try_all(const Trial *t)
{
    char formats[64], *rest = formats, *name, *end;
    AVFrame model;

    av_strlcpy(formats, t->formats, sizeof(formats));
    while ((name = av_strtok(rest, " ", &rest))) {
        for (const char *size = t->sizes; *size; size = end) {
            model.format = av_get_pix_fmt(name);
            model.width  = (int)strtol(size, &end, 10);
            model.height = (int)strtol(end + 1, &end, 10);
            try_picture(t, &model);
        }
    }
}

static void test_kernels(void)
{
    AVGPUContext *gpu = open_device();
    int missed        = 0;

    CHECK(av_hwdevice_ctx_create(&hardware, AV_HWDEVICE_TYPE_OPENCL, "0.0", NULL, 0) >= 0);
    av_gpu_keep_shared(1);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(trials); i++)
        try_all(&trials[i]);
    av_gpu_keep_shared(0);

    for (const AVGPUKernel *const *kernel = avfilter_gpu_kernels(); *kernel; kernel++) {
        /* No conversion needs these in an older series. */
        if (GPU_HOST < 9 && av_match_name((*kernel)->name, "pack,cube"))
            continue;
        for (int variant = 0; variant < (*kernel)->nb_variants; variant++) {
            if (!av_dict_get(programs_run, program_name(*kernel, variant), NULL, 0)) {
                fprintf(stderr, "No trial runs %s.\n", program_name(*kernel, variant));
                missed++;
            }
        }
    }
    CHECK(!missed);
    av_dict_free(&programs_run);
    av_buffer_unref(&hardware);
    av_gpu_unref(&gpu);
}

/** Blur a long row and a long column, for Oclgrind to count the instructions. */
static void blur_lines(int radius)
{
    char across[32], down[32];

    snprintf(across, sizeof(across), "avgblur_gpu=%d:1:1", radius);
    snprintf(down, sizeof(down), "avgblur_gpu=1:1:%d", radius);
    try_all(&(Trial){ across, "gray", "2048x4" });
    try_all(&(Trial){ down, "gray", "64x2048" });
}

static void test_radius_100(void)
{
    blur_lines(100);
}

static void test_radius_1000(void)
{
    blur_lines(1000);
}

/** Write one word too many, and read a neighbour's word without a barrier. */
static void test_faulty(void)
{
    static const AVGPUKernel faulty = {
        .struct_size   = sizeof(AVGPUKernel),
        .name          = "faulty",
        .nb_variants   = 1,
        .opencl_source = "#define G __global int *\n"
                         "__kernel __attribute__((reqd_work_group_size(4, 1, 1)))\n"
                         "void entry(G a, G b, G c, G d, G out, G e, int first) {\n"
                         "    __local int tile[4];\n"
                         "    tile[get_local_id(0)] = a[get_local_id(0)];\n"
                         "    out[first + get_local_id(0)] = tile[get_local_id(0) ^ 1];\n"
                         "}\n",
    };
    const int32_t words[4] = { 0 }, first = 1;
    AVGPUContext *gpu = open_device();
    AVGPUProgram *program;
    AVBufferRef *in, *out;

    CHECK(av_gpu_register(gpu, (const AVGPUKernel *[]){ &faulty, NULL }) >= 0);
    CHECK(av_gpu_program_get(gpu, "faulty", 0, &program) >= 0);
    CHECK(av_gpu_buffer_create(gpu, words, sizeof(words), &in) >= 0);
    CHECK(av_gpu_buffer_create(gpu, words, sizeof(words), &out) >= 0);
    CHECK(av_gpu_run(program, &in, 1, &out, 1, &first, sizeof(first), 1, 1) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(out)) >= 0);
    av_buffer_unref(&in);
    av_buffer_unref(&out);
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "kernels", test_kernels },
        { "faulty", test_faulty },
        { "radius-100", test_radius_100 },
        { "radius-1000", test_radius_1000 },
    };

    av_log_set_level(AV_LOG_ERROR);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}
