# Tests that twins take all the formats of their originals.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(eval $(call GPU_TEST,formats-lists,none,run $(GPU_API)/format_lists))
$(foreach T, all wide-pixels bayer pinned first-palette evicted, \
    $(eval GPU_SELF.formats-$T = run $(GPU_API)/formats $T))
# FFmpeg's own assertions, where they are on, forbid a frame that is larger than its link.
ifeq ($(shell grep -c 'define ASSERT_LEVEL [12]' config.h),0)
GPU_SELF.formats-resized = run $(GPU_API)/formats resized
endif
ifeq ($(CONFIG_PNG_ENCODER) $(CONFIG_GIF_ENCODER) $(CONFIG_TIFF_ENCODER) $(CONFIG_PALETTEUSE_FILTER),yes yes yes yes)
GPU_SELF.formats-files = $(call GPU_FROM,formats,files)
endif
