# Tests with unified memory, which all others turn off.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_UNIFIED = eval ". tests/gpu/fate/unified.sh && need_unified_memory && $1"

GPU_SELF.unified-totals = $(call GPU_UNIFIED,unified_totals)
GPU_SELF.unified-cases  = $(call GPU_UNIFIED,run $(GPU_API)/differential 1 200)
$(foreach T, in-place used-view refusals, $(eval GPU_SELF.unified-$T = $(call GPU_UNIFIED,run $(GPU_API)/views $T)))

GPU_ALSO_UNIFIED = frames-holding frames-outliving frames-pinned-limit frames-size-change \
    residency-mixed-branches residency-ladder residency-unequal-branches \
    decoder-same-frames faults-calls faults-host-filters faults-loss faults-pressure threads-graphs \
    $(patsubst GPU_SELF.%,%,$(filter GPU_SELF.budgets-%,$(.VARIABLES)))
$(foreach T, $(GPU_ALSO_UNIFIED), $(eval GPU_SELF.unified-$T = $(call GPU_UNIFIED,$(GPU_SELF.$T))))
