# Included in ../Makefile.
OBJS-$(CONFIG_TONEMAP_GPU_FILTER) += vf_tonemap_gpu.o \
    $(addprefix gpu/tonemap/, curves.o formats.o linear.o metadata.o options.o video.o)
GPU_KERNELS-$(CONFIG_TONEMAP_GPU_FILTER) += tonemap tonemap_linear
