# Tests of tonemap_gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(GPU_API)/tonemap: $(GPU_API)/tonemap_reference.o

ifeq ($(CONFIG_TONEMAP_GPU_FILTER),yes)
$(foreach T, video linear wild, $(eval GPU_SELF.tonemap-$T = run $(GPU_API)/tonemap $T))
$(foreach T, levels labels changes hues dither every-format, \
    $(eval GPU_SELF.tonemap-$T = run $(GPU_API)/tonemap_streams $T))
$(foreach T, sdr formats refusals hardware, $(eval GPU_SELF.tonemap-$T = $(call GPU_FROM,tonemap,$T)))
ifeq ($(words $(GPU_BACKENDS)),2)
$(eval $(call GPU_TEST,tonemap-both,none,$(call GPU_FROM,tonemap,both)))
endif
ifeq ($(call ALLYES,LIBX265_ENCODER HEVC_DECODER),yes)
GPU_SELF.tonemap-files = $(call GPU_FROM,tonemap,files)
endif
ifeq ($(CONFIG_ZSCALE_FILTER),yes)
GPU_SELF.tonemap-zscale = $(call GPU_FROM,tonemap,zscale)
endif
endif
