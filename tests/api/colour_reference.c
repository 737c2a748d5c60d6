/* Colour conversion in double precision, from the equations of ITU-T H.273.
 *
 * The weights are libswscale's. So are the limits: a resampled value stays within the code range,
 * and between the two passes it is capped at the top.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "libswscale/gpu_recipe.h"
#include "cases.h"

/** Code values, as fractions of 2 to the power of their depth. */
typedef struct Samples {
    double *v;
    int w, h;
} Samples;

static Samples new_samples(int w, int h)
{
    Samples s = { av_calloc((size_t)w * h, sizeof(double)), w, h };

    CHECK(s.v);
    return s;
}

static const AVPixFmtDescriptor *describe(const AVFrame *frame)
{
    return av_pix_fmt_desc_get(frame->format);
}

static double codes(const AVFrame *frame)
{
    return 1 << describe(frame)->comp[0].depth;
}

static Samples load(const AVFrame *frame, int c)
{
    Samples s        = new_samples(component_width(frame, c), component_height(frame, c));
    const int exists = c < describe(frame)->nb_components;
    uint32_t *raw    = exists ? read_component(frame, c) : NULL;

    for (int i = 0; i < s.w * s.h; i++)
        s.v[i] = exists ? raw[i] / codes(frame) : c == 3 ? 1 - 1 / codes(frame) : 0.5;
    av_free(raw);
    return s;
}

/** Resample the rows of *s, and transpose it. */
static void resample_axis(Samples *s, const SwsGPUAxis *axis, double one, double least)
{
    Samples out = new_samples(s->h, axis->size);

    for (int y = 0; y < s->h; y++) {
        for (int i = 0; i < axis->size; i++) {
            double sum = 0;

            for (int k = 0; k < axis->taps && axis->first[i] + k < s->w; k++)
                sum += axis->weights[i * axis->taps + k] * s->v[y * s->w + axis->first[i] + k];
            out.v[i * out.w + y] = fmax(fmin(sum / one, 1), least);
        }
    }
    av_free(s->v);
    *s = out;
}

static AVFrame *grid_of(const AVFrame *frame, int chroma, enum AVChromaLocation location)
{
    static const char *const names[] = { "yuv444p", "yuv422p", "yuv420p",
                                         "yuv440p", "yuv411p", "yuv410p" };
    AVFrame *grid                    = av_frame_alloc();

    CHECK(grid);
    grid->format = AV_PIX_FMT_YUV444P;
    for (size_t i = 0; chroma && i < FF_ARRAY_ELEMS(names); i++) {
        const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(av_get_pix_fmt(names[i]));

        if (desc->log2_chroma_w == describe(frame)->log2_chroma_w &&
            desc->log2_chroma_h == describe(frame)->log2_chroma_h)
            grid->format = av_get_pix_fmt(names[i]);
    }
    grid->width           = frame->width;
    grid->height          = frame->height;
    grid->chroma_location = location;
    return grid;
}

/** Use the weights for luma or chroma from input to output, or to output's size at 4:4:4. */
static void resample(Samples *s, const AVFrame *output, int subsampled, const AVFrame *input,
                     int from_chroma, const char *options)
{
    /* The option in_chroma_loc shows in the output's label. */
    AVFrame *src    = grid_of(input, 1, output->chroma_location);
    AVFrame *dst    = grid_of(output, subsampled, output->chroma_location);
    SwsContext *sws = sws_alloc_context();
    SwsGPURecipe recipe;

    CHECK(sws && av_set_options_string(sws, options, "=", ":") >= 0);
    CHECK(sws_gpu_recipe(sws, dst, src, 0, &recipe) >= 0);
    for (int i = 0; i < recipe.nb_passes && !recipe.passes[i].direct; i++) {
        const SwsGPUScaler *scaler =
            from_chroma ? &recipe.passes[i].chroma : &recipe.passes[i].luma;

        resample_axis(s, &scaler->across, 1 << 14, -INFINITY);
        resample_axis(s, &scaler->down, 1 << 12, 0);
    }
    sws_free_context(&sws);
    av_frame_free(&src);
    av_frame_free(&dst);
}

/** A component's code is zero + span * signal. */
static void levels(const AVFrame *frame, int c, double *zero, double *span)
{
    const int chroma = !is_rgb(frame) && (c == 1 || c == 2);
    const int full   = c == 3 || is_rgb(frame) || describe(frame)->nb_components == 1 ||
                     frame->color_range == AVCOL_RANGE_JPEG ||
                     strstr(describe(frame)->name, "yuvj");

    *zero = chroma ? 0.5 : full ? 0 : 16 / 256.0;
    *span = full ? 1 - 1 / codes(frame) : (chroma ? 224 : 219) / 256.0;
}

static void luma_weights(const AVFrame *frame, double *kr, double *kb)
{
    static const double table[][3] = {
        { AVCOL_SPC_BT709, 0.2126, 0.0722 },
        { AVCOL_SPC_FCC, 0.30, 0.11 },
        { AVCOL_SPC_SMPTE240M, 0.212, 0.087 },
        { AVCOL_SPC_BT2020_NCL, 0.2627, 0.0593 },
    };

    *kr = 0.299;
    *kb = 0.114;
    for (size_t i = 0; describe(frame)->nb_components > 1 && i < FF_ARRAY_ELEMS(table); i++) {
        if (table[i][0] == frame->colorspace) {
            *kr = table[i][1];
            *kb = table[i][2];
        }
    }
}

/** Make component c of output from the codes of input's four. */
static double convert(const AVFrame *output, int c, const AVFrame *input, const double code[4])
{
    double s[4], zero, span, kr, kb;

    for (int i = 0; i < 4; i++) {
        levels(input, i, &zero, &span);
        s[i] = (code[i] - zero) / span;
    }
    if (!is_rgb(input)) {
        const double y = s[0], cb = s[1], cr = s[2];

        luma_weights(input, &kr, &kb);
        s[0] = y + 2 * (1 - kr) * cr;
        s[2] = y + 2 * (1 - kb) * cb;
        s[1] = (y - kr * s[0] - kb * s[2]) / (1 - kr - kb);
    }
    if (!is_rgb(output)) {
        const double r = s[0], g = s[1], b = s[2];

        luma_weights(output, &kr, &kb);
        s[0] = kr * r + (1 - kr - kb) * g + kb * b;
        s[1] = (b - s[0]) / (2 * (1 - kb));
        s[2] = (r - s[0]) / (2 * (1 - kr));
    }
    levels(output, c, &zero, &span);
    return zero + span * s[c];
}

static Samples expected(const AVFrame *output, int c, const AVFrame *input, const char *options)
{
    const int chroma = !is_rgb(output) && (c == 1 || c == 2);
    /* RGB has one grid, so it can be converted before it is resampled to the several of YUV. */
    const int convert_first = is_rgb(input) && !is_rgb(output) && c < 3;
    Samples in[4], out;

    for (int i = 0; i < 4; i++) {
        const int source = c == 3 ? 3 : i;

        in[i] = load(input, source);
        if (!convert_first)
            resample(&in[i], output, chroma || c == 3, input,
                     !is_rgb(input) && (source == 1 || source == 2), options);
    }
    out = chroma ? new_samples(in[1].w, in[1].h) : new_samples(in[0].w, in[0].h);
    for (int i = 0; i < out.w * out.h; i++) {
        /* The new chroma does not depend on the old luma, which lies on another grid. */
        const double code[4] = { chroma && !convert_first ? 0.5 : in[0].v[i], in[1].v[i],
                                 in[2].v[i], in[3].v[i] };
        out.v[i]             = convert(output, c, input, code);
    }
    if (convert_first)
        resample(&out, output, 1, input, chroma, options);
    for (int i = 0; i < 4; i++)
        av_free(in[i].v);
    return out;
}

const char *colour_reference(const AVFrame *got, const AVFrame *input, const char *options)
{
    static char text[128];

    *text = '\0';
    for (int c = 0; !*text && c < describe(got)->nb_components; c++) {
        Samples want = expected(got, c, input, options), have = load(got, c);

        CHECK(want.w == have.w && want.h == have.h);
        for (int i = 0; !*text && i < have.w * have.h; i++) {
            const double value = fmin(fmax(want.v[i], 0), 1 - 1 / codes(got));

            if (fabs(have.v[i] - value) > 1 / 256.0)
                snprintf(text, sizeof(text), "component %d at %d,%d is %g, not %g", c, i % have.w,
                         i / have.w, have.v[i] * codes(got), value * codes(got));
        }
        av_free(want.v);
        av_free(have.v);
    }
    return *text ? text : NULL;
}
