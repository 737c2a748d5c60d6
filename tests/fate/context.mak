# Tests of libavutil/gpu.h by itself: dispatches, memory, and devices unlike those at hand.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(GPU_API)/context_dispatch: $(GPU_API)/context_kernel.o
$(GPU_API)/context_faults: $(addprefix $(GPU_API)/, context_kernel.o faults_device.o faults_malloc.o)
$(GPU_API)/context_faults: private GPU_LOADER = $(GPU_WRAP_BACKENDS) \
    $(call GPU_WRAP,posix_memalign realloc free avfilter_graph_alloc_filter)
$(GPU_API)/context_drivers: private GPU_LOADER = -Wl,--wrap=dlsym

$(foreach T, bindings spill fill-and-copy barriers random poll refusals first-release, \
    $(eval GPU_SELF.dispatch-$T = eval ". tests/gpu/fate/context.sh && context_dispatch $T"))
$(foreach T, calls host, \
    $(eval GPU_SELF.dispatch-faults-$T = eval ". tests/gpu/fate/context.sh && context_faults $T"))
$(foreach T, padded pooled staged palette, $(eval GPU_SELF.planes-$T = run $(GPU_API)/context_planes $T))
$(foreach T, budgets ageing last-release host-callback, \
    $(eval GPU_SELF.pool-$T = run $(GPU_API)/context_memory $T))
GPU_SELF.pool-hardware-callback = eval "need_hardware && run $(GPU_API)/context_memory hardware-callback"

ifeq ($(AVGPU_VULKAN),yes)
$(foreach T, uncached rounding-mode, \
    $(eval $(call GPU_TEST,vulkan-$T,vulkan,run $(GPU_API)/context_drivers $T)))
$(foreach T, validation untimed, \
    $(eval $(call GPU_TEST,vulkan-context-$T,vulkan,$(call GPU_FROM,context,$T))))
endif
ifeq ($(AVGPU_OPENCL),yes)
$(eval $(call GPU_TEST,opencl-truncating,opencl,run $(GPU_API)/context_drivers truncating))
endif
ifeq ($(words $(GPU_BACKENDS)),2)
$(eval $(call GPU_TEST,both-ranking,none,run $(GPU_API)/context_drivers ranking))
endif
