# Tests of the twins that change colours.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(foreach T, lut lutrgb lutyuv, $(call GPU_RANDOM_CASES,$T,40))
$(foreach T, curves eq fade haldclut hue negate, $(call GPU_RANDOM_CASES,$T,100))
$(foreach T, colorchannelmixer colorspace lut3d, $(call GPU_RANDOM_CASES,$T,200))

ifeq ($(call GPU_ALL_BUILT,LUT3D_GPU_FILTER CURVES_GPU_FILTER HALDCLUT_GPU_FILTER HALDCLUTSRC_FILTER COLORSPACE_GPU_FILTER),yes)
$(foreach T, dailies changing-size changing-labels still-hald bad-files refusals, \
    $(eval GPU_SELF.colour-$T = $(call GPU_FROM,colour,$T)))
endif
