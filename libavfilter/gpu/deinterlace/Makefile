# Included in ../Makefile.
OBJS-$(CONFIG_DEINTERLACE_GPU_FILTER) += vf_deinterlace_gpu.o gpu/fields.o gpu/yadif_window.o \
    $(addprefix gpu/deinterlace/, network.o search.o)
GPU_KERNELS-$(CONFIG_DEINTERLACE_GPU_FILTER) += \
    $(addprefix deinterlace_, blend embed far guide halve near split terms)
