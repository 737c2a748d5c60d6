# Tests of the avgpu program and of the manual's example programs.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_TOOL_TESTERS = tests/gpu/tool/faulty tests/gpu/tool/originals

tests/gpu/tool/faulty: $(filter-out %/cases.o,$(GPU_TOOL_OBJS))
tests/gpu/tool/originals: tools/gpu/cases.o tools/gpu/checksum.o tools/gpu/layout.o
$(GPU_TOOL_TESTERS): %: %.o $(FF_DEP_LIBS)
	$(GPU_LINK)

$(foreach T, devices check check-fails precompile cache, \
    $(eval GPU_SELF.tool-$T = $(call GPU_FROM,tool,$T)))
$(foreach T, filter-file own-kernel, \
    $(eval GPU_SELF.example-$T = $(call GPU_FROM,example,$T)))

# The checksums are those of 9.0's originals. Elsewhere they stand in for them, in tool-check.
# explain needs 9.0 too.
ifeq ($(GPU_HOST),9)
$(eval $(call GPU_TEST,tool-originals,none,run tests/gpu/tool/originals))
ifeq ($(call ALLYES, SINE_FILTER CONCAT_FILTER METADATA_FILTER PSNR_FILTER SEGMENT_MUXER FFMETADATA_MUXER),yes)
$(foreach T, placement transfers outputs, $(eval GPU_SELF.tool-explain-$T = $(call GPU_FROM,explain,$T)))
$(foreach T, shapes errors, $(eval $(call GPU_TEST,tool-explain-$T,none,$(call GPU_FROM,explain,$T))))
endif
else
$(eval $(call GPU_TEST,tool-explain-refused,none,$(call GPU_FROM,explain,refused)))
endif
$(eval $(call GPU_TEST,tool-explain-usage,none,$(call GPU_FROM,explain,usage)))
$(eval $(call GPU_TEST,tool-filters,none,$(call GPU_FROM,tool,filters)))
$(eval $(call GPU_TEST,tool-usage,none,$(call GPU_FROM,tool,usage)))
$(eval $(call GPU_TEST,tool-no-driver,none,$(call GPU_FROM,tool,no_driver)))
ifeq ($(CONFIG_OPENCL) $(AVGPU_OPENCL),yes yes)
$(eval $(call GPU_TEST,example-own-device,opencl,$(call GPU_FROM,example,own_device)))
endif
ifeq ($(words $(GPU_BACKENDS)),2)
$(eval $(call GPU_TEST,tool-both,none,$(call GPU_FROM,tool,both)))
endif

gpu-test-programs: $(GPU_TOOL) $(GPU_TOOL_TESTERS) $(GPU_EXAMPLES)
