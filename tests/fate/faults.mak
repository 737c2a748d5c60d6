# Tests in which drivers and allocations fail.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_WRAP          = $(foreach S,$1,-Xlinker --wrap=$S)
GPU_WRAP_BACKENDS = $(call GPU_WRAP,ff_gpu_vulkan ff_gpu_opencl)

$(GPU_API)/faults: $(GPU_API)/faults_device.o $(GPU_API)/faults_malloc.o
$(GPU_API)/faults: private GPU_LOADER = $(GPU_WRAP_BACKENDS) \
    $(call GPU_WRAP,posix_memalign realloc free avfilter_graph_alloc_filter)

$(GPU_API)/faulty_ffmpeg: $(OBJS-ffmpeg) $(GPU_API)/faults_device.o $(GPU_API)/faults_program.o $(FF_STATIC_DEP_LIBS)
	$(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_STATIC_DEP_LIBS) $(FF_EXTRALIBS) \
	    $(EXTRALIBS-ffmpeg) $(GPU_WRAP_BACKENDS))
gpu-test-programs: $(GPU_API)/faulty_ffmpeg

$(foreach T, calls loss after-loss host-opening host-full host-filters pressure broken-driver, \
    $(eval GPU_SELF.faults-$T = run $(GPU_API)/faults $T))
$(foreach T, cold hardware program, $(eval GPU_SELF.faults-$T = $(call GPU_FROM,faults,$T)))
