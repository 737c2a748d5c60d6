/* The twin of fade.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/colour/tables.h"

/* It has no cost, because the original does nothing to the frames before and after the fade. */
GPU_TWIN(fade, "Fade in or out", GPU_TABLES, .configure = ff_gpu_tables_configure,
         .submit = ff_gpu_tables_submit);
