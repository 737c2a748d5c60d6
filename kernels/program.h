/* What precedes a kernel of program_gpu. Its structure Parameters follows, and then its own text.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/program.h"
#include "tile.h"

/* exact.h and reduce.h are here under the prefix avgpu_, and leave no other name defined, because a
 * user's kernel may have an exact_sqrt() or a group_sum() of its own. */
#define WORKGROUP_WIDTH   GROUP_QUADS
#define WORKGROUP_HEIGHT  GROUP_ROWS
#define reduce_pair       avgpu_reduce_pair
#define reduce_group      avgpu_reduce_group
#define group_sum         avgpu_group_sum
#define group_min         avgpu_group_min
#define group_max         avgpu_group_max
#define exact_sqrt_normal avgpu_exact_sqrt_normal
#define exact_normalize   avgpu_exact_normalize
#define exact_pass_nan    avgpu_exact_pass_nan
#define exact_sqrt        avgpu_exact_sqrt
#define exact_quotient    avgpu_exact_quotient
#define exact_div_finite  avgpu_exact_div_finite
#define exact_div         avgpu_exact_div

#include "exact.h"
#include "reduce.h"

#undef WORKGROUP_WIDTH
#undef WORKGROUP_HEIGHT
#undef reduce_pair
#undef reduce_group
#undef group_sum
#undef group_min
#undef group_max
#undef exact_sqrt_normal
#undef exact_normalize
#undef exact_pass_nan
#undef exact_sqrt
#undef exact_quotient
#undef exact_div_finite
#undef exact_div
#undef REDUCE_SUM
#undef REDUCE_MIN
#undef REDUCE_MAX
#undef REDUCE_FAN_IN
#undef EXACT_MAGNITUDE
#undef EXACT_INFINITY
#undef EXACT_UNIT
#undef EXACT_QUIET
#undef EXACT_INVALID

/* The filter has read these already. */
#define PARAMETER(type, name, value)
