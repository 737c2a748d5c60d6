# Tests of limits, and of extreme values and names.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_SELF.extremes = run $(GPU_API)/extremes
$(foreach T, 8k thin long-loops refusals, $(eval GPU_SELF.limits-$T = run $(GPU_API)/limits $T))
$(foreach T, depth kernel-size names, $(eval GPU_SELF.limits-$T = $(call GPU_FROM,limits,$T)))

# These are for a GPU, and too slow for a software device.
ifdef LARGE
$(foreach T, 8k-all largest, $(eval GPU_SELF.limits-$T = run $(GPU_API)/limits $T))
endif
