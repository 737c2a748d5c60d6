# Tests of hstack_gpu, vstack_gpu and xstack_gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(call GPU_RANDOM_CASES,hstack,150)
$(call GPU_RANDOM_CASES,vstack,150)
$(call GPU_RANDOM_CASES,xstack,300)

ifeq ($(call GPU_ALL_BUILT,HSTACK_GPU_FILTER VSTACK_GPU_FILTER XSTACK_GPU_FILTER),yes)
$(foreach T, inputs transfers growth gaps overrun refusals, $(eval GPU_SELF.layout-$T = $(call GPU_FROM,layout,$T)))
endif
