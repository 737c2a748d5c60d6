/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/dovi_meta.h"
#include "libavutil/log.h"
#include "libavutil/mastering_display_metadata.h"
#include "curves.h"
#include "metadata.h"

/** The peak of most PQ masters. */
#define USUAL_PEAK_NITS 1000

/** SDR reaches this, so a lower peak is a mistake, often of units. */
#define LEAST_PEAK_NITS 100

int ff_gpu_is_hdr(const AVFrame *frame)
{
    return frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
}

/** @return NULL if the frame has none, or if it is too short */
static const void *side_data(const AVFrame *frame, enum AVFrameSideDataType type, size_t size)
{
    const AVFrameSideData *side = av_frame_get_side_data(frame, type);

    return side && side->size >= size ? side->data : NULL;
}

int ff_gpu_needs_reshaping(const AVFrame *frame)
{
    const AVDOVIMetadata *dovi = side_data(frame, AV_FRAME_DATA_DOVI_METADATA, sizeof(*dovi));
    const AVDOVIRpuDataHeader *header;

    if (frame->colorspace == AVCOL_SPC_IPT_C2)
        return 1;
    if (!dovi)
        return 0;
    /* Frames do not carry the profile's number. libavcodec infers it from the same two fields. */
    header = av_dovi_get_header(dovi);
    return header->vdr_rpu_profile == 0 && header->bl_video_full_range_flag;
}

/** Zero means that a level is unknown. */
static void update(void *log, LightLevels *levels, double *level, double nits, double least,
                   const char *name)
{
    if (nits >= fmax(least, LEAST_PEAK_NITS) && nits <= PQ_PEAK_NITS) {
        *level = nits;
    } else if (nits != 0 && !levels->has_warned) {
        av_log(log, AV_LOG_WARNING, "Ignoring an implausible %s of %g nits.\n", name, nits);
        levels->has_warned = 1;
    }
}

double ff_gpu_follow_peak(void *log, LightLevels *levels, const AVFrame *frame)
{
    const AVContentLightMetadata *content =
        side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, sizeof(*content));
    const AVMasteringDisplayMetadata *display =
        side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, sizeof(*display));
    double peak = USUAL_PEAK_NITS;

    if (levels->transfer != frame->color_trc)
        *levels = (LightLevels){ frame->color_trc, .has_warned = levels->has_warned };
    if (content)
        update(log, levels, &levels->content, content->MaxCLL, content->MaxFALL, "MaxCLL");
    if (display && display->has_luminance)
        update(log, levels, &levels->display, av_q2d(display->max_luminance),
               av_q2d(display->min_luminance), "mastering peak");

    if (levels->content)
        peak = levels->content;
    else if (levels->display)
        peak = levels->display;
    if (frame->color_trc == AVCOL_TRC_ARIB_STD_B67)
        return fmin(peak, HLG_PEAK_NITS);
    return peak;
}

void ff_gpu_remove_hdr_data(AVFrameSideData ***list, int *count)
{
    av_frame_side_data_remove_by_props(list, count, AV_SIDE_DATA_PROP_COLOR_DEPENDENT);
    av_frame_side_data_remove(list, count, AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT);
}
