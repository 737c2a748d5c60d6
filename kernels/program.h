/* What precedes a kernel of program_gpu. Its structure Parameters follows, and then its own text.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/program.h"
#include "tile.h"

/* The filter has read these already. */
#define PARAMETER(type, name, value)
