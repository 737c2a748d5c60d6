/* Included among the options of AVFilterGraph.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* clang-format off */
{ "gpu_filters", "move filters to the GPU: off, auto or all", offsetof(FFFilterGraph, gpu_filters),
  AV_OPT_TYPE_STRING, .flags = AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM },
    /* clang-format on */
