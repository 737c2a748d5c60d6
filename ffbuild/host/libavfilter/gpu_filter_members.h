/* Included among the members of FFFilterContext.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

struct GPUTwin *gpu_twin; ///< NULL unless this is a GPU filter
int gpu_visited;          ///< by the last ff_gpu_walk()
int gpu_verdict;          ///< an enum GPUVerdict of the switch
int gpu_expects_hardware; ///< set by avfilter_gpu_expect_hardware_frames()
int gpu_expects_pinned;   ///< set by avfilter_gpu_expect_pinned_frames()
