/* Included among the options of the ffmpeg program.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* clang-format off */
{ "gpu_filters", OPT_TYPE_FUNC, OPT_FUNC_ARG, { .func_arg = opt_gpu_filters },
  "move video filters to the GPU: off, auto (where it pays) or all", "mode" },
    /* clang-format on */
