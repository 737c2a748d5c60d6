# avgpu's tests. Included in FFmpeg's tests/Makefile, where this folder is tests/gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_API      = tests/gpu/api
GPU_PROGRAMS = $(addprefix $(GPU_API)/, context differential frames options)
GPU_OBJECTS  = $(patsubst $(SRC_PATH)/%.c,%.o,$(wildcard $(SRC_PATH)/$(GPU_API)/*.c))

$(GPU_API)/differential: $(addprefix $(GPU_API)/, cases.o cases_scale.o colour_reference.o)
$(GPU_PROGRAMS): %: %.o $(GPU_API)/harness.o $(GPU_API)/pictures.o $(FF_STATIC_DEP_LIBS)
	$(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_STATIC_DEP_LIBS) $(FF_EXTRALIBS))
$(GPU_OBJECTS): CPPFLAGS += -DHAVE_AV_CONFIG_H
-include $(wildcard $(GPU_OBJECTS:.o=.d))

gpu-test-programs: $(GPU_PROGRAMS)

include $(SRC_PATH)/tests/gpu/fate/tests.mak
