/* The graphs of the self-test.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TOOLS_GPU_CASES_H
#define TOOLS_GPU_CASES_H

#include "libavutil/gpu.h"
#include "libavutil/pixfmt.h"

/** In place of a checksum, where no CPU filter gives the same bytes. */
#define NO_CHECKSUM 0

/** In place of a checksum that depends on the C library or on a font: the originals make it. */
#define LOCAL_CHECKSUM 1

/** The graph that separate_chroma() stands for on a device. */
#define LAYOUT_GRAPH "scale,format=yuv420p"

typedef struct Case {
    const char *name;
    enum AVPixelFormat format; ///< of the input
    uint32_t checksum;         ///< of what the CPU originals give
    const char *graph;
    /** Its filter is no twin, so the checksum is that of devices which pass that filter's tests. */
    int has_no_original;
} Case;

extern const Case cases[];
extern const int nb_cases;

/**
 * Send generated pictures through a graph, on one thread and without automatic conversions.
 *
 * @param gpu      NULL for a graph without twins
 * @param checksum receives the CRC-32 of the size, pixels and metadata of all output frames
 */
int checksum_graph(AVGPUContext *gpu, enum AVPixelFormat format, const char *description,
                   uint32_t *checksum);

/** Do that with the originals in place of the twins of a case. */
int checksum_originals(const Case *c, uint32_t *checksum);

/** Turn a frame of nv12 into one of yuv420p. */
int separate_chroma(AVGPUContext *gpu, AVFrame *frame);

#endif /* TOOLS_GPU_CASES_H */
