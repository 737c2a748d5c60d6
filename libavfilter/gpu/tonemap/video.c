/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavfilter/colorspace.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "curves.h"
#include "metadata.h"
#include "video.h"

/** The light that bt2390 makes white: HDR's reference white, by ITU-R BT.2408. The other curves
 * have REFERENCE_WHITE, as they do behind zscale. */
#define BT2390_WHITE_NITS 203

#define DEFAULT_DESAT 0.1

/** HLG's system gamma at HLG_PEAK_NITS, and the gamma of an SDR display by ITU-R BT.1886. */
#define HLG_GAMMA     1.2
#define DISPLAY_GAMMA 2.4

/** Above it, the pole of mobius would reach the picture. */
#define HIGHEST_MOBIUS_KNEE 0.99

typedef struct Table {
    float rows[TONEMAP_ROWS][4];
    ToneSegment functions[TONEMAP_FUNCTIONS][TONEMAP_SEGMENTS];
} Table;

/** How the first three planes of a frame are made from R'G'B'. */
typedef struct Coding {
    double matrix[3][3];
    double zero[3]; ///< the samples of black
} Coding;

static int is_rgb(enum AVPixelFormat format)
{
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
}

static int is_working_format(const AVPixFmtDescriptor *desc)
{
    const int is_paired = desc->comp[1].plane == desc->comp[2].plane;

    if (!(desc->flags & AV_PIX_FMT_FLAG_PLANAR) || desc->comp[0].depth > 16)
        return 0;
    if (desc->log2_chroma_w > 1 || desc->log2_chroma_h > desc->log2_chroma_w)
        return 0;
    return !is_paired || (desc->log2_chroma_w && desc->comp[1].offset < desc->comp[2].offset);
}

enum AVPixelFormat ff_gpu_tonemap_working_format(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const int has_alpha            = (desc->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;

    if (is_working_format(desc))
        return format;
    if (is_rgb(format))
        return has_alpha ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRP16;
    return has_alpha ? AV_PIX_FMT_YUVA444P16 : AV_PIX_FMT_YUV444P16;
}

static TonemapPicture describe(const AVFrame *frame)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    TonemapPicture picture         = {
                .planes = ff_gpu_planes(ff_gpu_shape_of(frame)),
                .shift  = desc->comp[0].shift,
                .peak   = ff_gpu_peak(frame->format),
    };

    if (desc->comp[0].depth > 8)
        picture.flags |= TONEMAP_WIDE;
    if (picture.planes.count == 2)
        picture.flags |= TONEMAP_PAIRED;
    if (desc->log2_chroma_w)
        picture.flags |= TONEMAP_HALVED_ACROSS;
    if (desc->log2_chroma_h)
        picture.flags |= TONEMAP_HALVED_DOWN;
    return picture;
}

/** Chroma without a location lies left, as in H.264 and HEVC. */
static void set_siting(TonemapParams *params, const AVFrame *in)
{
    int x = 0, y = 128; /* in 256ths of the distance between two luma samples */

    av_chroma_location_enum_to_pos(&x, &y, in->chroma_location);
    params->by_fields = (in->flags & AV_FRAME_FLAG_INTERLACED) != 0;
    params->siting_x  = x / 128;
    params->siting_y  = params->by_fields ? 1 : y / 128;
}

/** @return the weights of a YUV frame's luma, or NULL if it is not plain Y'CbCr */
static const AVLumaCoefficients *luma_weights(enum AVColorSpace matrix)
{
    if (matrix == AVCOL_SPC_UNSPECIFIED)
        matrix = AVCOL_SPC_BT2020_NCL;
    if (matrix == AVCOL_SPC_BT2020_CL || matrix == AVCOL_SPC_RGB)
        return NULL;
    return av_csp_luma_coeffs_from_avcsp(matrix);
}

static Coding coding_of(const AVFrame *frame)
{
    const double peak = ff_gpu_peak(frame->format);
    const double step = (peak + 1) / 256; /* of 8-bit samples */
    Coding coding     = { .zero = { 16 * step, 128 * step, 128 * step } };
    double span[3]    = { 219 * step, 224 * step, 224 * step };

    if (is_rgb(frame->format))
        return (Coding){ .matrix = { { 0, peak, 0 }, { 0, 0, peak }, { peak, 0, 0 } } };
    if (frame->color_range == AVCOL_RANGE_JPEG) {
        coding.zero[0] = 0;
        span[0] = span[1] = span[2] = peak;
    }
    ff_fill_rgb2yuv_table(luma_weights(frame->colorspace), coding.matrix);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            coding.matrix[i][j] *= span[i];
    return coding;
}

static void set_row(float *row, const double *weights, double scale, double offset)
{
    for (int i = 0; i < 3; i++)
        row[i] = ff_gpu_tone_float(weights[i] * scale);
    row[3] = ff_gpu_tone_float(offset);
}

static void set_decoding(Table *table, const AVFrame *in)
{
    const Coding coding = coding_of(in);
    double inverse[3][3], black[3];

    ff_matrix_invert_3x3(coding.matrix, inverse);
    ff_matrix_mul_3x3_vec(black, coding.zero, inverse);
    for (int i = 0; i < 3; i++) {
        inverse[i][1] /= TONEMAP_CHROMA_UNIT;
        inverse[i][2] /= TONEMAP_CHROMA_UNIT;
        set_row(table->rows[TONEMAP_ROW_DECODE + i], inverse[i], 1, -black[i]);
    }
}

/** The kernel truncates, so the offset includes a half. */
static void set_encoding(Table *table, const AVFrame *out)
{
    const Coding coding = coding_of(out);
    const double unit   = 1 << TONEMAP_DITHER_BITS;

    for (int i = 0; i < 3; i++)
        set_row(table->rows[TONEMAP_ROW_ENCODE + i], coding.matrix[i], unit,
                coding.zero[i] * unit + 0.5);
}

/** @return NULL if they are unknown, or not those of a display */
static const AVColorPrimariesDesc *primaries_of(const AVFrame *frame)
{
    if (frame->color_primaries == AVCOL_PRI_UNSPECIFIED)
        return av_csp_primaries_desc_from_id(AVCOL_PRI_BT2020);
    if (frame->color_primaries == AVCOL_PRI_SMPTE428)
        return NULL;
    return av_csp_primaries_desc_from_id(frame->color_primaries);
}

/** Both sides are given the output's white point, so that grey stays grey. */
static void set_gamut(Table *table, const AVFrame *out, const AVFrame *in)
{
    const AVColorPrimariesDesc *from = primaries_of(in), *to = primaries_of(out);
    const double white = av_q2d(to->wp.y); /* the Y that these matrices give it */
    double source[3][3], target[3][3], from_xyz[3][3], matrix[3][3];

    ff_fill_rgb2xyz_table(&from->prim, &to->wp, source);
    ff_fill_rgb2xyz_table(&to->prim, &to->wp, target);
    ff_matrix_invert_3x3(target, from_xyz);
    ff_matrix_mul_3x3(matrix, source, from_xyz);

    set_row(table->rows[TONEMAP_ROW_SCENE_LUMA], source[1], 1 / white, 0);
    for (int i = 0; i < 3; i++)
        set_row(table->rows[TONEMAP_ROW_GAMUT + i], matrix[i], 1, 0);
    set_row(table->rows[TONEMAP_ROW_LUMINANCE], target[1], 1 / white, 0);
}

static double pq_to_light(const void *white_nits, double signal)
{
    return ff_gpu_pq_to_nits(signal) / *(const double *)white_nits;
}

static double hlg_to_scene(const void *unused, double signal)
{
    return av_csp_trc_func_inv_from_id(AVCOL_TRC_ARIB_STD_B67)(signal);
}

static double hlg_gain(const void *white_nits, double scene)
{
    return HLG_PEAK_NITS / *(const double *)white_nits * pow(scene, HLG_GAMMA - 1);
}

/** The share of grey starts gently at white, and nears 1 for the brightest light. Straight
 * segments follow its square root more closely. */
static double whitening(const void *strength, double luminance)
{
    const double excess = fmax(1 - 1 / luminance, 0);

    return sqrt(1 - pow(1 - excess * excess, *(const double *)strength));
}

static double light_to_signal(const void *unused, double light)
{
    return pow(fmin(light, 1), 1 / DISPLAY_GAMMA);
}

/** Unlike on floats, the parameter is kept where the curve rises steadily. */
static ToneCurve curve_of(const ToneOptions *options, double peak)
{
    const int kind     = options->curve == TONE_AUTO ? TONE_BT2390 : options->curve;
    const double white = kind == TONE_BT2390 ? BT2390_WHITE_NITS : REFERENCE_WHITE;
    const double nits  = av_clipd(peak * REFERENCE_WHITE, white, PQ_PEAK_NITS);
    double param       = options->param;

    if (kind == TONE_REINHARD && param > 1)
        param = 1;
    if (kind == TONE_MOBIUS && param > HIGHEST_MOBIUS_KNEE)
        param = HIGHEST_MOBIUS_KNEE;
    return ff_gpu_tone_curve(kind, param, nits / white, white);
}

static void set_functions(Table *table, const ToneCurve *curve, int is_hlg, double desat)
{
    ToneSegment(*functions)[TONEMAP_SEGMENTS] = table->functions;

    if (is_hlg) {
        ff_gpu_tabulate_evenly(functions[TONEMAP_TO_LIGHT], hlg_to_scene, NULL, 0, 1);
        ff_gpu_tabulate_light(functions[TONEMAP_OOTF], hlg_gain, &curve->white_nits);
    } else {
        ff_gpu_tabulate_evenly(functions[TONEMAP_TO_LIGHT], pq_to_light, &curve->white_nits, 0, 1);
    }
    ff_gpu_tabulate_light(functions[TONEMAP_GAIN], ff_gpu_tone_gain, curve);
    ff_gpu_tabulate_light(functions[TONEMAP_WHITENING], whitening, &desat);
    ff_gpu_tabulate_light(functions[TONEMAP_TO_SIGNAL], light_to_signal, NULL);
}

static int check_colours(void *log, const AVFrame *in)
{
    if (!is_rgb(in->format) && !luma_weights(in->colorspace)) {
        av_log(log, AV_LOG_ERROR, "HDR with the matrix %s is not supported.\n",
               (const char *)av_x_if_null(av_color_space_name(in->colorspace), "reserved"));
        return AVERROR(ENOSYS);
    }
    if (!primaries_of(in)) {
        av_log(
            log, AV_LOG_ERROR, "HDR with the primaries %s is not supported.\n",
            (const char *)av_x_if_null(av_color_primaries_name(in->color_primaries), "reserved"));
        return AVERROR(ENOSYS);
    }
    return 0;
}

void ff_gpu_tonemap_video(void *log, GPUPasses *passes, const ToneOptions *options,
                          const AVFrame *out, const AVFrame *in, double peak)
{
    const ToneCurve curve = curve_of(options, peak);
    const double desat    = isnan(options->desat) ? DEFAULT_DESAT : options->desat;
    const int own_pixels  = 4 * TONEMAP_OWN_QUADS;
    const GPUGrid grid    = { (in->width + own_pixels - 1) / own_pixels,
                              (in->height + GROUP_ROWS - 1) / GROUP_ROWS };
    TonemapParams params  = {
         .src         = describe(in),
         .dst         = describe(out),
         .has_ootf    = in->color_trc == AVCOL_TRC_ARIB_STD_B67,
         .whitens     = desat > 0,
         .dithers     = options->dither,
         .alpha_scale = (float)ff_gpu_peak(out->format) / (float)ff_gpu_peak(in->format),
    };
    const int ret = check_colours(log, in);
    Table *table  = ret < 0 ? NULL : av_mallocz(sizeof(*table));
    int buffer;

    if (!table) {
        ff_gpu_passes_fail(passes, ret < 0 ? ret : AVERROR(ENOMEM));
        return;
    }
    set_decoding(table, in);
    set_gamut(table, out, in);
    set_encoding(table, out);
    set_functions(table, &curve, params.has_ootf, desat);
    buffer = ff_gpu_add_table(passes, table, sizeof(*table));
    av_free(table);

    set_siting(&params, in);
    ff_gpu_add_pass(passes,
                    &(GPUPass){ "tonemap", 0, GPU_BUFFERS(GPU_INPUT(0), buffer, GPU_OUTPUT(0)),
                                GPU_PARAMS(params), grid });
}
