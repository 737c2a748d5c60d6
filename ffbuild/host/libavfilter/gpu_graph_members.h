/* Included among the members of FFFilterGraph.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

struct GPUGraph *gpu; ///< NULL unless the graph has twins

/* What the application has said for the twins that the switch will make. */
char *gpu_filters; ///< the option
struct AVGPUContext *gpu_context;
int gpu_may_hold;
int64_t gpu_duration, gpu_nb_frames; ///< 0 if unknown
