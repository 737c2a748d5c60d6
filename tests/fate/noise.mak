# Tests of the twins for noise and sharpness.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(call GPU_RANDOM_CASES,boxblur,150)
$(call GPU_RANDOM_CASES,cas,150)
$(call GPU_RANDOM_CASES,deband,150)
$(call GPU_RANDOM_CASES,hqdn3d,150)
$(call GPU_RANDOM_CASES,nlmeans,100)

GPU_NOISE_TESTS-$(CONFIG_BOXBLUR_GPU_FILTER) += boxblur-pairs boxblur-large
GPU_NOISE_TESTS-$(CONFIG_DEBAND_GPU_FILTER)  += deband-refusals
GPU_NOISE_TESTS-$(CONFIG_HQDN3D_GPU_FILTER)  += hqdn3d-sizes
GPU_NOISE_TESTS-$(CONFIG_NLMEANS_GPU_FILTER) += nlmeans-large
GPU_NOISE_TESTS-$(call GPU_ALL_BUILT,$(addsuffix _GPU_FILTER,BOXBLUR CAS DEBAND HQDN3D NLMEANS)) += chain
$(foreach T, $(GPU_NOISE_TESTS-yes), $(eval GPU_SELF.noise-$T = $(call GPU_FROM,noise,$T)))
