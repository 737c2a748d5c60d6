# avgpu's tests. Included in FFmpeg's tests/Makefile, where this folder is tests/gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

include ffbuild/avgpu.mak

GPU_API      = tests/gpu/api
GPU_BENCH    = tests/gpu/bench
GPU_BACKENDS = $(if $(filter yes,$(AVGPU_VULKAN)),vulkan) $(if $(filter yes,$(AVGPU_OPENCL)),opencl)
GPU_TESTERS  = $(addprefix $(GPU_API)/, context differential frames hardware options residency)
GPU_TIMERS   = $(addprefix $(GPU_BENCH)/, library measure $(GPU_BACKENDS:%=ceiling-%))
GPU_PROGRAMS = $(GPU_TESTERS) $(GPU_TIMERS)
GPU_OBJECTS  = $(patsubst $(SRC_PATH)/%.c,%.o,$(wildcard $(SRC_PATH)/tests/gpu/*/*.c))

$(GPU_API)/differential: $(filter $(GPU_API)/cases%,$(GPU_OBJECTS)) $(GPU_API)/colour_reference.o
$(GPU_TESTERS) $(GPU_BENCH)/library: $(GPU_API)/harness.o $(GPU_API)/pictures.o
$(GPU_BENCH)/ceiling-vulkan: GPU_LOADER = -lvulkan
$(GPU_BENCH)/ceiling-opencl: GPU_LOADER = -lOpenCL
$(GPU_PROGRAMS): %: %.o $(FF_STATIC_DEP_LIBS)
	$(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_STATIC_DEP_LIBS) $(FF_EXTRALIBS) $(GPU_LOADER))
$(GPU_OBJECTS): CPPFLAGS += -DHAVE_AV_CONFIG_H
-include $(wildcard $(GPU_OBJECTS:.o=.d))
$(GPU_OBJECTS): | $(sort $(dir $(GPU_OBJECTS)))
OUTDIRS += $(sort $(dir $(GPU_OBJECTS)))

gpu-test-programs: $(GPU_PROGRAMS)

include $(SRC_PATH)/tests/gpu/fate/tests.mak
include $(SRC_PATH)/tests/gpu/fate/tool.mak
