# What tests/drivers needs: libraries to load into drivers, and the tests that only it runs.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_DRIVER_HELPERS = $(if $(filter yes,$(AVGPU_OPENCL)),tests/gpu/driver/relocate.so) \
                     $(if $(filter yes,$(AVGPU_VULKAN)),tests/gpu/driver/timelines.so)

$(GPU_DRIVER_HELPERS:.so=.o): CFLAGS += -fPIC
$(GPU_DRIVER_HELPERS): %.so: %.o
	$(LD) -shared -pthread $(LD_O) $<
gpu-test-programs: $(GPU_DRIVER_HELPERS)

ifdef DRIVERS
$(foreach T, check cases, $(eval GPU_SELF.driver-$T = $(call GPU_FROM,drivers,$T)))
$(foreach T, precompile graphs uploads hardware dropped-waits, \
    $(eval $(call GPU_TEST,vulkan-shim-$T,vulkan,$(call GPU_FROM,drivers,shim-$T))))
endif
