# What was released must keep working. tests/released is a frozen copy of parts of that version.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_RELEASED = tests/gpu/released
GPU_COMPAT   = tests/gpu/compatibility

# Programs in old/ are compiled with the released headers, and those in new/ with today's.
GPU_RELEASED_NAMES  = interface $(notdir $(filter %/filter_file %/own_device %/own_kernel,$(GPU_EXAMPLES)))
GPU_COMPAT_PROGRAMS = $(foreach D,old new,$(GPU_RELEASED_NAMES:%=$(GPU_COMPAT)/$D/%)) \
                      $(GPU_COMPAT)/old/convention $(GPU_COMPAT)/list_options
GPU_OLD_HEADERS     = -I$(SRC_PATH)/$(GPU_RELEASED)/include -iquote $(SRC_PATH)/libavutil -iquote $(SRC_PATH)/libavfilter

# $(call GPU_COMPAT_RULES,folder of the sources)
define GPU_COMPAT_RULES
$(GPU_COMPAT)/old/%.o: $(SRC_PATH)/$1/%.c | $(GPU_COMPAT)/old
	$$(CC) $(GPU_OLD_HEADERS) $$(CPPFLAGS) $$(CFLAGS) $$(CC_DEPFLAGS) $$(CC_C) $$(CC_O) $$<
$(GPU_COMPAT)/new/%.o: $(SRC_PATH)/$1/%.c | $(GPU_COMPAT)/new
	$$(CC) $$(CPPFLAGS) $$(CFLAGS) $$(CC_DEPFLAGS) $$(CC_C) $$(CC_O) $$<
endef
$(foreach D,$(GPU_COMPAT) $(GPU_RELEASED)/examples,$(eval $(call GPU_COMPAT_RULES,$D)))

$(GPU_COMPAT_PROGRAMS): %: %.o $(FF_DEP_LIBS)
	$(GPU_LINK)
OUTDIRS += $(GPU_COMPAT)/old $(GPU_COMPAT)/new
-include $(wildcard $(GPU_COMPAT)/*/*.d)

# tests/lint looks at the sources that have an object beside them.
gpu-test-programs: $(GPU_COMPAT_PROGRAMS) $(GPU_COMPAT)/interface.o $(GPU_COMPAT)/convention.o

$(foreach T, examples kernels convention variables, \
    $(eval GPU_SELF.compatibility-$T = $(call GPU_FROM,compatibility,$T)))
$(eval $(call GPU_TEST,compatibility-tool,$(firstword $(GPU_BACKENDS)),$(call GPU_FROM,compatibility,tool)))
$(foreach T, frozen interface options, \
    $(eval $(call GPU_TEST,compatibility-$T,none,$(call GPU_FROM,compatibility,$T))))
ifeq ($(CONFIG_OPENCL) $(AVGPU_OPENCL),yes yes)
$(eval $(call GPU_TEST,compatibility-own-device,opencl,$(call GPU_FROM,compatibility,own-device)))
endif
ifneq ($(wildcard $(AVGPU_ROOT)/ffbuild/source.sh),)
$(foreach T, configure make, \
    $(eval $(call GPU_TEST,compatibility-$T,none,$(call GPU_FROM,compatibility,$T) $(AVGPU_ROOT))))
endif
