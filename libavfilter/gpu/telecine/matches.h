/* The passes that measure how well a field matches the fields around it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TELECINE_MATCHES_H
#define AVFILTER_GPU_TELECINE_MATCHES_H

#include "kernels/params/fieldmatch.h"
#include "libavfilter/gpu/passes.h"

/** Each stands for the member of GPUMatchNumbers with its name. */
enum GPUMeasure {
    GPU_MEASURE_SUMS    = 1 << 0,
    GPU_MEASURE_CHANGE  = 1 << 1,
    GPU_MEASURE_COMBING = 1 << 2,
};

typedef struct GPUMatchOptions {
    int sums_chroma;
    int band_top, band_bottom; ///< luma rows that the sums leave out, unless the two are equal
    int combs_chroma;
    int threshold; ///< of combing
    int block_width, block_height;
} GPUMatchOptions;

/** What the original says about a frame. */
typedef struct GPUMatchJob {
    const AVFrame *window[3]; ///< handles, by MATCH_P, MATCH_C and MATCH_N
    int field;                ///< the parity of the rows that those matches replace
    int rival;                ///< MATCH_P or MATCH_N, to compare with MATCH_C
    int is_three_way;         ///< whether to compare all pairs of the three
    /** In bytes, of the original's maps. Rows overlap there in some formats, which shows. */
    int luma_pitch, chroma_pitch, comb_map_pitch;
} GPUMatchJob;

typedef struct GPUMatchNumbers {
    int64_t sums[3][3][MATCH_SUMS]; ///< of a match, in its comparison with another
    int64_t change;                 ///< of luma, from the current frame to the next
    int combing[MATCH_COUNT];       ///< combed samples in the worst block of each match
} GPUMatchNumbers;

/** @param measures a set of GPUMeasure */
void ff_gpu_matches_use_kernels(GPUPasses *passes, const GPUMatchOptions *options, int measures);

/** Declare the passes and their results. The inputs are the window, at a shape. */
void ff_gpu_matches_declare(GPUPasses *passes, GPUShape shape, const GPUMatchOptions *options,
                            const GPUMatchJob *job, int measures);

/** Read the results of those passes. Numbers that were not measured stay as they are. */
void ff_gpu_matches_read(const AVBufferRef *results, GPUShape shape, const GPUMatchOptions *options,
                         int measures, GPUMatchNumbers *numbers);

#endif /* AVFILTER_GPU_TELECINE_MATCHES_H */
