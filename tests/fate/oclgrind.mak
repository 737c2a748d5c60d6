# The kernels on Oclgrind's simulated device. One of them runs only on FFmpeg's OpenCL frames.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_OCLGRIND_WRAP = -Wl,--wrap=av_gpu_buffer_alloc,--wrap=av_gpu_program_get,--wrap=av_gpu_frame_upload

$(GPU_API)/oclgrind: $(GPU_API)/oclgrind_wrappers.o
$(GPU_API)/oclgrind: GPU_LOADER = $(GPU_OCLGRIND_WRAP),--wrap=av_gpu_dispatch

$(GPU_API)/oclgrind_differential: $(filter $(GPU_API)/cases%,$(GPU_OBJECTS)) $(FF_STATIC_DEP_LIBS) \
        $(patsubst %,$(GPU_API)/%.o,differential harness pictures oclgrind_wrappers)
	$(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_STATIC_DEP_LIBS) $(FF_EXTRALIBS) $(GPU_OCLGRIND_WRAP))

ifeq ($(CONFIG_OPENCL) $(AVGPU_OPENCL),yes yes)
gpu-test-programs: $(GPU_API)/oclgrind_differential
$(foreach T, kernels differential faulty, \
    $(eval $(call GPU_TEST,oclgrind-$T,opencl,$(call GPU_FROM,oclgrind,$T))))
endif
