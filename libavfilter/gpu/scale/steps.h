/* Building the passes that convert frames, and the one table that they share. Steps become passes
 * when the table is complete. Adding one never fails by itself: the first error is kept.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_STEPS_H
#define AVFILTER_GPU_SCALE_STEPS_H

#include "kernels/params/scale.h"
#include "libavfilter/gpu/twin.h"
#include "libswscale/gpu_recipe.h"

/* The buffers of components, besides scratch planes. */
#define SCALE_ABSENT      0 ///< as an input of a step, this means the table
#define SCALE_SOURCE      GPU_INPUT(0)
#define SCALE_DESTINATION GPU_OUTPUT(0)

enum ScaleKernel {
    SCALE_RESAMPLE,
    SCALE_EXTRACT,
    SCALE_INTERLEAVE,
    SCALE_MIX,
    SCALE_PACK,
    SCALE_CUBE,
    SCALE_NB_KERNELS,
};

/** Where the samples of one component lie. */
typedef struct Component {
    int buffer;  ///< as a pass names it
    Plane plane; ///< its width counts this component's samples
    int depth;
    int log2_bytes;                                     ///< of an element
    int first, step, shift, swapped, encoding, palette; ///< as in ExtractParams
    int unclamped; ///< each sample has a signed word, and may lie outside its depth
} Component;

/** How a resampled value is rounded. All zeros means to the nearest. */
typedef struct Rounding {
    const uint8_t (*dither)[8]; ///< 8 by 8 thresholds in 128ths
    int dither_x;               ///< the column of dither at which a row begins
    const uint8_t *truncate;    ///< for each row, whether to round down
    int threshold_shift;        ///< makes the thresholds greater by so many bits
    int deep; ///< an unclamped result is on its way to 16 bits, so it has 19 between the axes
    const uint8_t *uncentred; ///< for each row of such a result, whether its sum starts at zero
    /** Keep ringing from the pass across small enough not to wrap. It is below black either way. */
    int no_undershoot;
} Rounding;

typedef struct MixTerm {
    Component src; ///< a plain plane, or absent
    int sampling;  ///< as in Term
    int gain;
    int lookup; ///< if set, a place in the table with what stands in for each sample
} MixTerm;

/** A sum of three planes. The numbers are those of MixParams. */
typedef struct Mix {
    MixTerm terms[3];
    int first_bias, other_bias, carries, shift, lift;
    int dither;          ///< if set, a place in the table with 8 by 8 values to add
    int ramp, ramp_size; ///< if set, the result chooses among so many values at that place
} Mix;

/** Starts as zeros, but for the first two members. */
typedef struct ScaleSteps {
    void *log;
    GPUPasses *passes;
    int error;
    struct Step *steps;
    int nb_steps;
    int32_t *words; ///< the table
    int nb_words;
} ScaleSteps;

static inline int is_plain(const Component *c)
{
    return c->encoding == ENCODING_WHOLE && c->step == 1 && !c->shift && !c->swapped;
}

/**
 * Add zeros to the table, for the caller to overwrite before it adds anything else.
 *
 * @param place receives the number of the first word, which is a multiple of 4 and never 0
 * @return the words, or NULL after an error
 */
int32_t *ff_gpu_steps_add_words(ScaleSteps *s, int64_t count, int *place);

/** Add a word for each of some numbers. @return their place */
int ff_gpu_steps_add_numbers(ScaleSteps *s, const uint16_t *numbers, int count);

/** Get a scratch plane. */
Component ff_gpu_steps_scratch(ScaleSteps *s, int width, int height, int depth);

/** Get an unclamped scratch plane, which only resampling writes and only mixing reads. */
Component ff_gpu_steps_unclamped(ScaleSteps *s, int width, int height, int depth);

/** Get src itself if it is a plain plane, else a copy that is. */
Component ff_gpu_steps_plain(ScaleSteps *s, Component src);

/* In the following, dst is a plain plane. */

void ff_gpu_steps_fill(ScaleSteps *s, Component dst, int value);

/** @param how    its ratios, reversal and operation are read
 *  @param dither 8 by 8 thresholds in 128ths, or NULL to round to the nearest */
void ff_gpu_steps_extract(ScaleSteps *s, Component dst, Component src, ExtractParams how,
                          const uint8_t (*dither)[8]);

/** Fail if a lone weight is not 1, which means that it has underflowed. Some of libswscale's paths
 * use it, and some not. */
void ff_gpu_steps_check_weights(ScaleSteps *s, const SwsGPUAxis *down);

/** Tell whether one workgroup would have more to do than a device may allow. */
int ff_gpu_steps_is_too_steep(const SwsGPUScaler *scaler, int src_height);

/** A change of depth is a shift here, whatever the range. */
void ff_gpu_steps_resample(ScaleSteps *s, Component dst, Component src, const SwsGPUScaler *scaler,
                           Rounding rounding);

void ff_gpu_steps_mix(ScaleSteps *s, Component dst, const Mix *mix);

/**
 * Get component i of the colours that a cube has for some others.
 *
 * @param rgb  scratch planes of 16 bits
 * @param cube a place in the table
 */
void ff_gpu_steps_look_up(ScaleSteps *s, Component dst, const Component rgb[3], int cube, int i);

/**
 * Write a plane of the destination whose components are not plain.
 *
 * @param plane its width counts elements
 * @param parts its components, up to four
 * @param src   for each part, a scratch plane
 */
void ff_gpu_steps_interleave(ScaleSteps *s, Plane plane, const Component *parts,
                             const Component *src, int nb_parts);

/**
 * Write a plane of the destination whose pixels are single elements or bits.
 *
 * @param how    all but its fields is read
 * @param parts  the pixel's components, up to three
 * @param src    for each part, a scratch plane
 */
void ff_gpu_steps_pack(ScaleSteps *s, PackParams how, const Component *parts, const Component *src,
                       int nb_parts);

/** Declare the table and the passes, and free the steps. @return the first error */
int ff_gpu_steps_finish(ScaleSteps *s);

/** Free the steps, and declare nothing. */
void ff_gpu_steps_discard(ScaleSteps *s);

/** Start building a kernel, so that it is not built once frames flow. */
void ff_gpu_steps_use_kernel(GPUPasses *passes, enum ScaleKernel kernel);

#endif /* AVFILTER_GPU_SCALE_STEPS_H */
