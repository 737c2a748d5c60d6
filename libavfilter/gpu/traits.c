/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avstring.h"
#include "libavutil/macros.h"
#include "traits.h"

static const struct {
    enum GPUTrait trait;
    const char *names;
} table[] = {
    { GPU_PASSES_FRAMES, "split,null,format,fps,trim,setpts,settb,setsar,setdar,setfield,setparams" },
    { GPU_DEPENDS_ON_TIMING, "sendcmd,asendcmd,zmq,azmq,realtime,arealtime,cue,acue,feedback" },
    { GPU_REUSES_FRAMES, "thistogram" },
    { GPU_RESIZES_LINK, "scale,crop,pad" },
    { GPU_IGNORES_END_TIME, "scale,split,trim,setpts,settb,overlay,hstack,vstack,xstack" },
    { GPU_ENDS_EARLY, "trim" },
    { GPU_REPORTS, "idet,showinfo" },
    { GPU_KEEPS_BUFFERS, "buffer,crop" },
    { GPU_FORWARDS_BUFFER_REQUESTS, "format" },
    { GPU_IS_BUFFER_SOURCE, "buffer" },
};

int ff_gpu_has_trait(const AVFilterContext *ctx, int traits)
{
    if (traits & GPU_KEEPS_BUFFERS && ctx->filter->flags & AVFILTER_FLAG_METADATA_ONLY)
        return 1;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(table); i++)
        if (table[i].trait & traits && av_match_name(ctx->filter->name, table[i].names))
            return 1;
    return 0;
}
