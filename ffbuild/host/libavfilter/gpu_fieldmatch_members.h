/* Included in FieldMatchContext, in FFmpeg's libavfilter/vf_fieldmatch.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

AVFilterContext *gpu_twin; ///< the filter itself, once it has measured a frame as a twin
