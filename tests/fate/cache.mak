# Tests of the program cache.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(GPU_API)/cache: $(GPU_API)/cache_fixture.o
$(GPU_API)/cache: GPU_LOADER = -Wl,--wrap=read,--wrap=write,--wrap=geteuid

$(foreach T, damage foreign disk killed crowd cap trust xdg, \
    $(eval $(call GPU_TEST,cache-$T,none,$(call GPU_FROM,cache,api $T))))
$(foreach T, cold-crowd recovery unusable, $(eval GPU_SELF.cache-$T = $(call GPU_FROM,cache,$T)))
