/* Short names of the traits, with which each row of their table and of its test fits on a line.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TRAIT_NAMES_H
#define AVFILTER_GPU_TRAIT_NAMES_H

#include "traits.h"

#define PASSES      GPU_PASSES_FRAMES
#define TIMED       GPU_DEPENDS_ON_TIMING
#define REUSES      GPU_REUSES_FRAMES
#define RESIZES     GPU_RESIZES_LINK
#define IGNORES_END GPU_IGNORES_END_TIME
#define ENDS_EARLY  GPU_ENDS_EARLY
#define REPORTS     GPU_REPORTS
#define KEEPS       GPU_KEEPS_BUFFERS
#define FORWARDS    GPU_FORWARDS_BUFFER_REQUESTS
#define SOURCE      GPU_IS_BUFFER_SOURCE
#define COPIES      GPU_COPIES_FRAMES
#define MARGINS     GPU_GIVES_MARGINS

#endif /* AVFILTER_GPU_TRAIT_NAMES_H */
