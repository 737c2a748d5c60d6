# Tests of decimate_gpu and fieldmatch_gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(call GPU_RANDOM_CASES,decimate,200)
$(call GPU_RANDOM_CASES,fieldmatch,200)

ifeq ($(call GPU_ALL_BUILT,DECIMATE_GPU_FILTER FIELDMATCH_GPU_FILTER TELECINE_FILTER IL_FILTER GEQ_FILTER),yes)
$(foreach T, chain differences combing clean-source unpaired small sizes refusals, \
    $(eval GPU_SELF.telecine-$T = $(call GPU_FROM,telecine,$T)))
endif
