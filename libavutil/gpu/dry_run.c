/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdatomic.h>

#include "dry_run.h"

static atomic_int is_dry_run;

void avpriv_gpu_start_dry_run(void)
{
    atomic_store(&is_dry_run, 1);
}

int avpriv_gpu_is_dry_run(void)
{
    return atomic_load(&is_dry_run);
}

const char *avpriv_gpu_dry_run_path(const char *path, int is_written)
{
    if (is_written && avpriv_gpu_is_dry_run())
        return "/dev/null";
    return path;
}
