# Tests of the twins that draw text. Their font is whichever fontconfig finds.
# SPDX-License-Identifier: LGPL-2.1-or-later

ifeq ($(call ALLYES,ASS_DEMUXER ASS_DECODER SRT_DEMUXER SUBRIP_DECODER LIBFONTCONFIG),yes)
$(call GPU_RANDOM_CASES,ass,120)
$(call GPU_RANDOM_CASES,drawtext,150)
$(call GPU_RANDOM_CASES,subtitles,120)
ifeq ($(call GPU_ALL_BUILT,ASS_GPU_FILTER DRAWTEXT_GPU_FILTER SUBTITLES_GPU_FILTER SENDCMD_FILTER),yes)
$(foreach T, transfers nothing runs commands bad-commands sizes errors, \
    $(eval GPU_SELF.text-$T = $(call GPU_FROM,text,$T)))
endif
endif

# Jobs as people run them, with twins of several families.
ifeq ($(call GPU_ALL_BUILT,DRAWTEXT_GPU_FILTER SUBTITLES_GPU_FILTER HQDN3D_GPU_FILTER LIBFONTCONFIG ASS_DECODER),yes)
$(foreach T, dailies film, $(eval GPU_SELF.text-$T = $(call GPU_FROM,text,$T)))
endif
