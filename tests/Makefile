# avgpu's tests. Included in FFmpeg's tests/Makefile, where this folder is tests/gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

include ffbuild/avgpu.mak

GPU_HOST    := $(shell cut -d . -f 1 $(SRC_PATH)/RELEASE)
GPU_API      = tests/gpu/api
GPU_BENCH    = tests/gpu/bench
GPU_BACKENDS = $(if $(filter yes,$(AVGPU_VULKAN)),vulkan) $(if $(filter yes,$(AVGPU_OPENCL)),opencl)
GPU_TESTERS := $(patsubst $(SRC_PATH)/%.c,%,$(shell grep -l '^int main' $(SRC_PATH)/$(GPU_API)/*.c))
GPU_TIMERS   = $(addprefix $(GPU_BENCH)/, library measure $(GPU_BACKENDS:%=ceiling-%))
GPU_PROGRAMS = $(GPU_TESTERS) $(GPU_TIMERS)
GPU_OBJECTS  = $(patsubst $(SRC_PATH)/%.c,%.o,$(wildcard $(SRC_PATH)/tests/gpu/*/*.c))

$(GPU_API)/differential: $(filter $(GPU_API)/cases%,$(GPU_OBJECTS))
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

# $(call GPU_TEST,target's name,back end,command,reference or nothing)
define GPU_TEST
FATE_GPU += fate-gpu-$1
fate-gpu-$1: CMD = . tests/gpu/fate/lib.sh && gpu_test $2 $(subst $$,$$$$,$3)
fate-gpu-$1: REF = $(or $4,tests/data/no-reference)
fate-gpu-$1: CMP = $(if $4,diff,null)
endef

# $(call GPU_TESTS,kind,the references' path without the name)
GPU_TESTS = $(foreach N,$(patsubst $1.%,%,$(filter $1.%,$(.VARIABLES))),$(foreach B,$(GPU_BACKENDS),\
                $(eval $(call GPU_TEST,$B-$N,$B,$($1.$N),$(if $2,$2$N)))))

# $(call GPU_FROM,script,name): the command that runs the function SCRIPT_NAME of fate/SCRIPT.sh.
GPU_FROM = eval ". tests/gpu/fate/$1.sh && $1_$(subst -,_,$2)"

# $(call GPU_ALL_BUILT,components): FFmpeg's ALLYES, for components that an older series lacks.
GPU_ALL_BUILT = $(if $(filter 9,$(GPU_HOST)),$(call ALLYES,$1))

# $(call GPU_RANDOM_CASES,original,count): the test twin-ORIGINAL, if the build has that twin.
GPU_RANDOM_CASES = $(if $(CONFIG_$(shell echo $1 | tr a-z A-Z)_GPU_FILTER),\
                       $(eval GPU_SELF.twin-$1 = run $(GPU_API)/differential 1 $2 $1_gpu))

# Each of these lists tests. GPU_SELF.NAME is the command of one that judges for itself.
include $(sort $(wildcard $(SRC_PATH)/tests/gpu/fate/*.mak))
$(call GPU_TESTS,GPU_SELF)

$(FATE_GPU): gpu-test-programs $(VREF) tests/data/vsynth1.yuv
FATE_FFMPEG += $(FATE_GPU)

fate-gpu: $(FATE_GPU)

fate-gpu-list:
	@printf '%s\n' $(sort $(FATE_GPU))

# For tests/upstream/run: FFmpeg's own tests, and those of them that run ffmpeg or ffprobe.
# FFmpeg reads its lists only for a target whose name begins with fate.
GPU_UPSTREAM_TESTS = $(sort $(filter-out $(FATE_GPU) $(FATE_HW-yes) $(FATE_EXTERN),$(FATE)))

fate-upstream-list:
	@printf '%s\n' $(GPU_UPSTREAM_TESTS)

fate-upstream-program-list:
	@printf '%s\n' $(filter $(FATE_FFMPEG) $(FATE_FFPROBE) $(FATE_FFMPEG_FFPROBE),$(GPU_UPSTREAM_TESTS))

.PHONY: fate-gpu fate-gpu-list gpu-test-programs fate-upstream-list fate-upstream-program-list
