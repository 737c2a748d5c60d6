/* What HDR frames say about themselves.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TONEMAP_METADATA_H
#define AVFILTER_GPU_TONEMAP_METADATA_H

#include "libavutil/frame.h"

/** The display that HLG is rendered for, as in ITU-R BT.2408. */
#define HLG_PEAK_NITS 1000

/** The last plausible levels of a stream, in nits, or 0. Starts as zeros. */
typedef struct LightLevels {
    enum AVColorTransferCharacteristic transfer;
    double content, display;
    int has_warned;
} LightLevels;

/** Tell whether a frame's transfer is PQ or HLG. */
int ff_gpu_is_hdr(const AVFrame *frame);

/** Tell whether a frame's pixels are in Dolby Vision's own colours, as in profile 5. */
int ff_gpu_needs_reshaping(const AVFrame *frame);

/**
 * Get the brightest light of an HDR stream, in nits. Many streams state it only on key frames, so
 * a level holds until a frame has another plausible one.
 */
double ff_gpu_follow_peak(void *log, LightLevels *levels, const AVFrame *frame);

/** Remove the side data that describe HDR, from a frame or a link. */
void ff_gpu_remove_hdr_data(AVFrameSideData ***list, int *count);

#endif /* AVFILTER_GPU_TONEMAP_METADATA_H */
