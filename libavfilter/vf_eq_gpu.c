/* The twin of eq.
 * SPDX-License-Identifier: GPL-2.0-or-later */

#include "gpu/colour/tables.h"

GPU_TWIN(eq, "Adjust brightness, contrast, gamma and saturation", GPU_TABLES,
         .configure = ff_gpu_tables_configure, .submit = ff_gpu_tables_submit,
         .command = ff_gpu_original_command, .cost = 0.27f);
