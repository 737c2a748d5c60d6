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

/** Where the samples of one component lie. */
typedef struct Component {
    int buffer;  ///< as a pass names it
    Plane plane; ///< its width counts this component's samples
    int depth;
    int first, step, shift, swapped; ///< as in ExtractParams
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
    const int16_t *lookup; ///< if set, the term's value for each 8-bit sample, in place of the gain
} MixTerm;

/** A sum of three planes. The numbers are those of MixParams. */
typedef struct Mix {
    MixTerm terms[3];
    int first_bias, other_bias, carries, shift, lift;
    const uint8_t *ramp; ///< if set, the result chooses among its SWS_GPU_RAMP_SIZE values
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
    return c->step == 1 && !c->shift && !c->swapped;
}

/** Get a scratch plane. */
Component ff_gpu_steps_scratch(ScaleSteps *s, int width, int height, int depth);

/** Get an unclamped scratch plane, which only resampling writes and only mixing reads. */
Component ff_gpu_steps_unclamped(ScaleSteps *s, int width, int height, int depth);

/** Get src itself if it is a plain plane, else a copy that is. */
Component ff_gpu_steps_plain(ScaleSteps *s, Component src);

/* In the following, dst is a plain plane. */

void ff_gpu_steps_fill(ScaleSteps *s, Component dst, int value);

/** @param how    its ratios and operation are read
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
 * Write a plane of the destination whose components are not plain.
 *
 * @param plane its width counts elements
 * @param parts its components, up to four
 * @param src   for each part, a scratch plane
 */
void ff_gpu_steps_interleave(ScaleSteps *s, Plane plane, const Component *parts,
                             const Component *src, int nb_parts);

/** Declare the table and the passes, and free the steps. @return the first error */
int ff_gpu_steps_finish(ScaleSteps *s);

/** Free the steps, and declare nothing. */
void ff_gpu_steps_discard(ScaleSteps *s);

/** Ask for the kernels of which every conversion is made, so that none is built later. */
void ff_gpu_steps_use_kernels(GPUPasses *passes);

#endif /* AVFILTER_GPU_SCALE_STEPS_H */
