/* The option -gpu_explain. Included in FFmpeg's fftools/ffmpeg_opt.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_explain.h"

static int opt_gpu_explain(void *optctx, const char *opt, const char *arg)
{
    avpriv_gpu_start_dry_run();
    return 0;
}

/** A dry run overwrites nothing, so an output that exists is no reason to ask or to stop. */
static void gpu_ask_no_questions(void)
{
    if (!avpriv_gpu_is_dry_run())
        return;
    file_overwrite    = 1;
    no_file_overwrite = 0;
    stdin_interaction = 0;
}
