# Tests of deinterlace_gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(GPU_API)/deinterlace: $(addprefix $(GPU_API)/deinterlace_, inputs.o network.o search.o)
# Training builds this for itself. Here it is compiled for the linters.
gpu-test-programs: $(GPU_API)/deinterlace_crops.o

ifeq ($(CONFIG_DEINTERLACE_GPU_FILTER),yes)
$(foreach T, formats scenes large, $(eval GPU_SELF.deinterlace-$T = run $(GPU_API)/deinterlace $T))
$(foreach T, like-bwdif frozen size-change, \
    $(eval GPU_SELF.deinterlace-$T = run $(GPU_API)/deinterlace_streams $T))
$(foreach T, refusals hardware, $(eval GPU_SELF.deinterlace-$T = $(call GPU_FROM,deinterlace,$T)))
# All back ends give the reference's bytes, so one is enough to judge those.
$(foreach T, patterns edits ghosts depth, \
    $(eval $(call GPU_TEST,deinterlace-$T,$(lastword $(GPU_BACKENDS)),$(call GPU_FROM,deinterlace,$T))))
endif
