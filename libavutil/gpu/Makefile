# Included at the end of FFmpeg's libavutil/Makefile.
include ffbuild/avgpu.mak

HEADERS += gpu.h

OBJS += $(addprefix gpu/, buffer.o cache.o cache_folder.o context.o device.o frame.o hardware.o \
                          hostcopy.o job.o program.o trace.o work.o)

OBJS-$(AVGPU_VULKAN) += $(addprefix gpu/vulkan/, adopted.o buffer.o compiler.o device.o image.o instance.o job.o program.o)
OBJS-$(AVGPU_OPENCL) += $(addprefix gpu/opencl/, adopted.o buffer.o device.o job.o platform.o program.o)
