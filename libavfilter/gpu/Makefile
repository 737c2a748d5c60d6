# Included at the end of FFmpeg's libavfilter/Makefile.
include ffbuild/avgpu.mak
include $(wildcard $(SRC_PATH)/libavfilter/gpu/*/Makefile)

# The twins for every series of FFmpeg. ffbuild/graft registers each filter that is named here, and
# in FFmpeg 9.0 also those in the makefiles of the families' folders.
OBJS-$(CONFIG_AVGBLUR_GPU_FILTER)     += vf_avgblur_gpu.o
OBJS-$(CONFIG_BWDIF_GPU_FILTER)       += vf_yadif_gpu.o gpu/fields.o gpu/yadif_window.o
OBJS-$(CONFIG_CONVOLUTION_GPU_FILTER) += vf_convolution_gpu.o
OBJS-$(CONFIG_CROP_GPU_FILTER)        += vf_crop_gpu.o gpu/expressions.o gpu/place.o
OBJS-$(CONFIG_GBLUR_GPU_FILTER)       += vf_gblur_gpu.o
OBJS-$(CONFIG_HFLIP_GPU_FILTER)       += vf_flip_gpu.o gpu/place.o
OBJS-$(CONFIG_IDET_GPU_FILTER)        += vf_idet_gpu.o
OBJS-$(CONFIG_KIRSCH_GPU_FILTER)      += vf_edges_gpu.o
OBJS-$(CONFIG_OVERLAY_GPU_FILTER)     += vf_overlay_gpu.o gpu/expressions.o
OBJS-$(CONFIG_PAD_GPU_FILTER)         += vf_pad_gpu.o gpu/expressions.o gpu/place.o
OBJS-$(CONFIG_PREWITT_GPU_FILTER)     += vf_edges_gpu.o
OBJS-$(CONFIG_PROGRAM_GPU_FILTER)     += vf_program_gpu.o gpu/source.o
OBJS-$(CONFIG_ROBERTS_GPU_FILTER)     += vf_edges_gpu.o
OBJS-$(CONFIG_SCALE_GPU_FILTER)       += vf_scale_gpu.o scale_eval.o $(GPU_SCALE_OBJS)
OBJS-$(CONFIG_SCHARR_GPU_FILTER)      += vf_edges_gpu.o
OBJS-$(CONFIG_SOBEL_GPU_FILTER)       += vf_edges_gpu.o
OBJS-$(CONFIG_TRANSPOSE_GPU_FILTER)   += vf_transpose_gpu.o gpu/place.o
OBJS-$(CONFIG_UNSHARP_GPU_FILTER)     += vf_unsharp_gpu.o
OBJS-$(CONFIG_VFLIP_GPU_FILTER)       += vf_flip_gpu.o gpu/place.o
OBJS-$(CONFIG_W3FDIF_GPU_FILTER)      += vf_w3fdif_gpu.o gpu/fields.o
OBJS-$(CONFIG_YADIF_GPU_FILTER)       += vf_yadif_gpu.o gpu/fields.o gpu/yadif_window.o

# A kernel that a family names in GPU_KERNELS-$(CONFIG_...) is built only with one of its filters.
GPU_ALL_KERNELS := $(sort $(basename $(notdir $(wildcard $(SRC_PATH)/kernels/*.kernel))))
GPU_KERNELS     := $(filter-out $(filter-out $(GPU_KERNELS-yes),$(GPU_KERNELS-)),$(GPU_ALL_KERNELS))

HEADERS += gpu.h
OBJS    += $(addprefix gpu/, activation.o devices.o filter.o formats.o frame_pool.o graph.o holding.o \
                             link.o memory.o options.o passes.o picture.o planes.o planning.o \
                             residency.o results.o scratch.o tasks.o traits.o twin.o walk.o)
OBJS    += $(addprefix gpu/hardware/, bridges.o copies.o exports.o paths.o placement.o sources.o \
                                      stages.o transfers.o) framesync.o
OBJS    += $(addprefix gpu/switch/, choice.o costs.o explain.o mode.o substitute.o)
OBJS    += gpu/embedded/list.o $(GPU_KERNELS:%=gpu/embedded/%.o)

GPU_EMBED   = $(AVGPU_ROOT)/ffbuild/embed
GPU_HEADERS = $(wildcard $(SRC_PATH)/kernels/*.h $(SRC_PATH)/kernels/*/*)

libavfilter/gpu/embedded/%.c: TAG = KERNEL
libavfilter/gpu/embedded/%.c: $(SRC_PATH)/kernels/%.kernel $(GPU_EMBED) ffbuild/avgpu.mak \
        $(GPU_HEADERS) | libavfilter/gpu/embedded/
	$(M)$(GPU_EMBED) kernel $< $@ $(AVGPU_VULKAN) $(AVGPU_OPENCL)

libavfilter/gpu/embedded/list.c: $(SRC_PATH)/kernels/. $(GPU_EMBED) $(GPU_HEADERS) \
        config_components.h | libavfilter/gpu/embedded/
	$(Q)$(GPU_EMBED) list $@ $(GPU_KERNELS)

.SECONDARY: $(GPU_KERNELS:%=libavfilter/gpu/embedded/%.c)
