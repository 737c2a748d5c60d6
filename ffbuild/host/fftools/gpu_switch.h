/* The option -gpu_filters. Included in FFmpeg's fftools/ffmpeg_opt.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"

/** The mode holds for the whole process, so that it reaches the graphs of lavfi inputs too. */
static int opt_gpu_filters(void *optctx, const char *opt, const char *arg)
{
    return avfilter_gpu_set_default_mode(arg, NULL);
}
