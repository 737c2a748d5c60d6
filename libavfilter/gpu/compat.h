/* The filters are written for FFmpeg 9.0. This is what lets them build in 8.1 and 7.1 too.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_COMPAT_H
#define AVFILTER_GPU_COMPAT_H

#include "libavfilter/avfilter.h"
#include "libavfilter/drawutils.h"
#include "libavfilter/scale_eval.h"
#include "libavfilter/version_major.h"
#include "libavutil/pixdesc.h"
#include "libswscale/swscale.h"

/** The major number of the FFmpeg release. */
#define GPU_HOST (LIBAVFILTER_VERSION_MAJOR - 3)

#if GPU_HOST < 9
#define SWS_BACKEND_LEGACY 0
#endif

#if GPU_HOST >= 8

/** Designates a field of a filter's definition that applications see. */
#define GPU_PUBLIC(field) .p.field
/** The priority with which a filter waits to be activated. */
#define GPU_READY(ctx) (fffilterctx(ctx)->ready)
/** Of a link or a frame. */
#define GPU_ALPHA_MODE(x) ((x)->alpha_mode)
/** A statement about the alpha modes or the side data of links, which have neither in 7.1. */
#define GPU_SINCE_8(statement) statement

#else

#define GPU_PUBLIC(field)      .field
#define GPU_READY(ctx)         ((ctx)->ready)
#define GPU_ALPHA_MODE(x)      AVALPHA_MODE_UNSPECIFIED
#define GPU_SINCE_8(statement) (void)0

#define FFFilter                        AVFilter
#define fffilter(filter)                (filter)
#define ff_pixfmt_is_in                 ff_fmt_is_in
#define ff_set_pixel_formats_from_list2 ff_set_common_formats_from_list2
#define FFERROR_BUFFERSRC_EMPTY         0 /* which is no error here */

#define ff_draw_init2(draw, format, matrix, range, alpha, flags)                                   \
    ff_draw_init2(draw, format, matrix, range, flags)

/* clang-format off */
enum { AVALPHA_MODE_UNSPECIFIED, AVALPHA_MODE_PREMULTIPLIED, AVALPHA_MODE_STRAIGHT, AVALPHA_MODE_NB };
enum { SCALE_FORCE_OAR_DISABLE, SCALE_FORCE_OAR_DECREASE, SCALE_FORCE_OAR_INCREASE, SCALE_FORCE_OAR_NB };
enum { AV_SIDE_DATA_PROP_SIZE_DEPENDENT = 1 << 2, AV_SIDE_DATA_PROP_COLOR_DEPENDENT = 1 << 3 };
/* clang-format on */

typedef struct SwsContext SwsContext;

#define SWS_STRICT   0
#define SWS_UNSTABLE 0

#define sws_free_context(sws) (sws_freeContext(*(sws)), *(sws) = NULL)
#define sws_is_noop           sws_gpu_is_noop
#define sws_test_format(format, output)                                                            \
    ((output) ? sws_isSupportedOutput(format) : sws_isSupportedInput(format))
#define sws_test_colorspace(matrix, output)   ff_gpu_knows_matrix(matrix)
#define sws_test_primaries(primaries, output) ff_gpu_is_label(av_color_primaries_name(primaries))
#define sws_test_transfer(transfer, output)   ff_gpu_is_label(av_color_transfer_name(transfer))

#define av_frame_side_data_remove_by_props ff_gpu_remove_side_data
#define ff_scale_adjust_dimensions         ff_gpu_adjust_dimensions

/* scale/compat.c */
int ff_gpu_knows_matrix(enum AVColorSpace matrix);
int ff_gpu_is_label(const char *name);
void ff_gpu_remove_side_data(AVFrameSideData ***list, int *count, int props);
int ff_gpu_adjust_dimensions(const AVFilterLink *link, int *w, int *h, int keep_aspect, int divisor,
                             double stretch);

#endif

#endif /* AVFILTER_GPU_COMPAT_H */
