/* Included among the options of the ffmpeg program.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* clang-format off */
{ "gpu_explain", OPT_TYPE_FUNC, OPT_EXPERT, { .func_arg = opt_gpu_explain },
  "print where each video filter would run, and write no output" },
    /* clang-format on */
