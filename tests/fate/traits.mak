# Tests of the table of traits of FFmpeg's filters. They need no device.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_TRAITS_CLOCK = --wrap=av_gettime,--wrap=av_gettime_relative,--wrap=av_usleep

$(GPU_API)/traits: $(filter $(GPU_API)/traits_%,$(GPU_OBJECTS))
$(GPU_API)/traits: GPU_LOADER = -Wl,$(GPU_TRAITS_CLOCK),--wrap=av_get_random_seed

$(foreach T, rows sweep, $(eval $(call GPU_TEST,traits-$T,none,$(call GPU_FROM,traits,check) $T)))
