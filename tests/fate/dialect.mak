# Tests of the kernel dialect, and of single kernels against plain C.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_TEST_KERNELS := $(patsubst $(SRC_PATH)/%.kernel,%,$(wildcard $(SRC_PATH)/$(GPU_API)/kernels/test_*.kernel))
GPU_DIALECT_FILES = $(wildcard $(addprefix $(SRC_PATH)/, kernels/*.h kernels/*/* $(GPU_API)/kernels/params/*))

$(GPU_TEST_KERNELS:=.c): TAG = KERNEL
$(GPU_TEST_KERNELS:=.c): %.c: $(SRC_PATH)/%.kernel $(AVGPU_ROOT)/ffbuild/embed ffbuild/avgpu.mak $(GPU_DIALECT_FILES)
	$(Q)mkdir -p $(@D)
	$(M)$(AVGPU_ROOT)/ffbuild/embed kernel $< $@ $(AVGPU_VULKAN) $(AVGPU_OPENCL)

$(GPU_API)/dialect: $(GPU_TEST_KERNELS:=.o)
$(GPU_API)/dialect $(GPU_API)/kernel_sums: $(GPU_API)/kernel_fixture.o

$(foreach T, bindings spill reductions exact-edges exact-random, \
    $(eval GPU_SELF.dialect-$T = run $(GPU_API)/dialect $T))
$(foreach T, idet idet-8k avgblur, $(eval GPU_SELF.sums-$T = run $(GPU_API)/kernel_sums $T))
GPU_SELF.dialect-own-names = $(call GPU_FROM,dialect,own-names)

$(eval $(call GPU_TEST,dialect-refusals,none,with EMBED=$(AVGPU_ROOT)/ffbuild/embed $(call GPU_FROM,dialect,refusals)))

$(GPU_API)/oclgrind_dialect: $(GPU_TEST_KERNELS:=.o) $(FF_STATIC_DEP_LIBS) \
        $(patsubst %,$(GPU_API)/%.o,dialect kernel_fixture harness pictures oclgrind_wrappers)
	$(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_STATIC_DEP_LIBS) $(FF_EXTRALIBS) $(GPU_OCLGRIND_WRAP))

ifeq ($(CONFIG_OPENCL) $(AVGPU_OPENCL),yes yes)
gpu-test-programs: $(GPU_API)/oclgrind_dialect
$(foreach T, oclgrind avgblur-cost, \
    $(eval $(call GPU_TEST,dialect-$T,opencl,$(call GPU_FROM,dialect,$T))))
endif
