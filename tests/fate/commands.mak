# Tests of whole ffmpeg commands, each compared with its CPU form.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_COMMANDS = tests/gpu/commands/commands

$(GPU_COMMANDS): $(filter tests/gpu/commands/%,$(GPU_OBJECTS)) $(FF_STATIC_DEP_LIBS)
	$(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_STATIC_DEP_LIBS) $(FF_EXTRALIBS))
gpu-test-programs: $(GPU_COMMANDS)

# $(call GPU_COMMAND_TEST,script,name,FFmpeg's oldest series for it,components that it needs)
define GPU_COMMAND_TEST
ifeq ($(shell test $(GPU_HOST) -ge $3 && echo yes)$(call ALLYES,AVFILTER $4),yesyes)
GPU_SELF.$1-$2 = $(call GPU_FROM,$1,$2)
endif
endef

$(eval $(call GPU_COMMAND_TEST,commands,graphs-in-series,7))
$(eval $(call GPU_COMMAND_TEST,commands,tiled-photo,9,XSTACK_FILTER MJPEG_ENCODER MJPEG_DECODER))
$(eval $(call GPU_COMMAND_TEST,commands,buffered-frames,8))
$(eval $(call GPU_COMMAND_TEST,commands,end-of-stream,7))
$(eval $(call GPU_COMMAND_TEST,commands,first-picture,7,SINE_FILTER AREALTIME_FILTER PCM_S16LE_ENCODER))
$(eval $(call GPU_COMMAND_TEST,commands,unpainted-gaps,7,XSTACK_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,redrawn-frames,7,THISTOGRAM_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,copied-frames,9,THISTOGRAM_FILTER DRAWTEXT_GPU_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,strides,7,IDET_FILTER METADATA_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,varying-size,9))
$(eval $(call GPU_COMMAND_TEST,commands,side-data,7))
$(eval $(call GPU_COMMAND_TEST,commands,before-pad,7))
$(eval $(call GPU_COMMAND_TEST,commands,own-buffers,7,DRAWBOX_FILTER FIELDMATCH_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,growing-pool,9,MIX_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,select,7))
$(eval $(call GPU_COMMAND_TEST,commands,idet,9,IDET_FILTER METADATA_FILTER TELECINE_FILTER INTERLACE_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,idet-then-bwdif,9,IDET_FILTER INTERLACE_FILTER))
$(eval $(call GPU_COMMAND_TEST,commands,hardware-labels,7))
$(eval $(call GPU_COMMAND_TEST,commands,hardware-to-encoder,7))
$(eval $(call GPU_COMMAND_TEST,commands,parameter-literals,7))

ifeq ($(AVGPU_VULKAN),yes)
$(eval $(call GPU_TEST,vulkan-commands-odd-surfaces,vulkan,$(call GPU_FROM,commands,odd-surfaces)))
endif

$(eval $(call GPU_TEST,commands-filtfmts,none,$(call GPU_FROM,commands,filtfmts)))
gpu-test-programs: libavfilter/tests/filtfmts$(EXESUF)

# 500 random commands, each on every back end. They need the whole of FFmpeg 9.0. One in four may
# use unified memory.
ifeq ($(GPU_HOST)$(call ALLYES,FFV1_ENCODER NOISE_BSF TBLEND_FILTER),9yes)
GPU_RANDOM_COMMANDS = $(call GPU_FROM,commands,random) $1 125 $(GPU_BACKENDS)
$(foreach S, 0 125 250, $(eval $(call GPU_TEST,commands-random-$S,none,$(call GPU_RANDOM_COMMANDS,$S))))
$(eval $(call GPU_TEST,commands-random-375,none,with AVGPU_UNIFIED=1 $(call GPU_RANDOM_COMMANDS,375)))
endif
