/* A state of the process in which FFmpeg's files are not written, for ffmpeg -gpu_explain. The
 * graft puts a hook into each function through which the program and the filters open a file.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_DRY_RUN_H
#define AVUTIL_GPU_DRY_RUN_H

/** The state lasts until the process ends. */
void avpriv_gpu_start_dry_run(void);

int avpriv_gpu_is_dry_run(void);

/** @return the null device if a dry run would write to a path or URL, or else that as it is */
const char *avpriv_gpu_dry_run_path(const char *path, int is_written);

#endif /* AVUTIL_GPU_DRY_RUN_H */
