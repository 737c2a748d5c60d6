# Tests of scale_gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

# Conversions that libswscale gets wrong.
$(foreach T, alpha-plane steep-padding deep-matrix narrow-matrix, \
    $(eval GPU_SELF.scale-intended-$T = run $(GPU_API)/scale_intended $T))

# These compare with scale, which is the reference only in FFmpeg 9.0.
ifeq ($(GPU_HOST),9)
GPU_SELF.scale-conversions = run $(GPU_API)/differential 1000000 2000
$(foreach T, ringing-alpha wild-floats, $(eval GPU_SELF.scale-intended-$T = run $(GPU_API)/scale_intended $T))
$(foreach T, mastering hdr10-plus, $(eval GPU_SELF.scale-hdr-$T = run $(GPU_API)/scale_hdr $T))
$(foreach T, host options reference colours, $(eval GPU_SELF.scale-$T = $(call GPU_FROM,scale,$T)))
ifeq ($(call ALLYES,PNG_ENCODER PNG_DECODER TIFF_ENCODER TIFF_DECODER PALETTEGEN_FILTER PALETTEUSE_FILTER),yes)
$(foreach T, deep-files palette-logo, $(eval GPU_SELF.scale-$T = $(call GPU_FROM,scale,$T)))
endif
endif
