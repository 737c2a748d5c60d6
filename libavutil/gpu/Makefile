# Included at the end of FFmpeg's libavutil/Makefile.
include ffbuild/avgpu.mak

HEADERS += gpu.h

OBJS += $(addprefix gpu/, buffer.o cache.o cache_folder.o cache_tables.o context.o device.o \
                          device_list.o \
                          dispatch.o frame.o hardware.o hostcopy.o job.o kernel.o layout.o \
                          memory.o pool.o program.o queue.o queues.o settings.o sharing.o trace.o \
                          transfer.o)

OBJS += gpu/dry_run.o

OBJS                += $(addprefix gpu/interop/, mapped.o native.o table.o)
OBJS-$(CONFIG_CUDA) += $(addprefix gpu/interop/, cuda.o cuda_memory.o)

OBJS-$(AVGPU_VULKAN) += $(addprefix gpu/vulkan/, adopted.o backend.o batch.o buffer.o commands.o \
                                                compiler.o device.o image.o instance.o job.o \
                                                layout.o program.o shaders.o spirv.o transfer.o \
                                                vulkan.o)
OBJS-$(AVGPU_OPENCL) += $(addprefix gpu/opencl/, adopted.o backend.o buffer.o device.o image.o job.o \
                                                opencl.o platform.o program.o)

GPU_SHADERS := $(patsubst %,libavutil/gpu/vulkan/%.spirv,export import upload)

libavutil/gpu/vulkan/shaders.o: $(GPU_SHADERS)
libavutil/gpu/vulkan/upload.spirv: $(SRC_PATH)/libavutil/gpu/vulkan/upload.comp
libavutil/gpu/vulkan/export.spirv libavutil/gpu/vulkan/import.spirv: $(SRC_PATH)/libavutil/gpu/vulkan/image.comp
$(GPU_SHADERS): TAG = KERNEL
$(GPU_SHADERS): %.spirv:
	$(Q)mkdir -p $(@D)
	$(M)glslangValidator --quiet --target-env vulkan1.2 $(if $(filter export,$(*F)),-DEXPORT) \
	    --vn $(*F)_spirv -o $@.new $<
	$(Q)sed -n 's/^const/static &/; /^static/,$$p' $@.new >$@ && rm $@.new
