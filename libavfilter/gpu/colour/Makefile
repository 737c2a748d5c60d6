# The twins that change colours.
GPU_TABLE_OBJS = gpu/colour/probe.o gpu/colour/tables.o

OBJS-$(CONFIG_COLORCHANNELMIXER_GPU_FILTER) += vf_colorchannelmixer_gpu.o gpu/colour/rgb.o
OBJS-$(CONFIG_COLORSPACE_GPU_FILTER)        += vf_colorspace_gpu.o gpu/colour/probe.o
OBJS-$(CONFIG_CURVES_GPU_FILTER)            += vf_lut_gpu.o $(GPU_TABLE_OBJS)
OBJS-$(CONFIG_EQ_GPU_FILTER)                += vf_eq_gpu.o $(GPU_TABLE_OBJS)
OBJS-$(CONFIG_FADE_GPU_FILTER)              += vf_fade_gpu.o $(GPU_TABLE_OBJS)
OBJS-$(CONFIG_HALDCLUT_GPU_FILTER)          += vf_lut3d_gpu.o gpu/colour/rgb.o
OBJS-$(CONFIG_HUE_GPU_FILTER)               += vf_hue_gpu.o $(GPU_TABLE_OBJS)
OBJS-$(CONFIG_LUT3D_GPU_FILTER)             += vf_lut3d_gpu.o gpu/colour/rgb.o
OBJS-$(CONFIG_LUT_GPU_FILTER)               += vf_lut_gpu.o $(GPU_TABLE_OBJS)
OBJS-$(CONFIG_LUTRGB_GPU_FILTER)            += vf_lut_gpu.o $(GPU_TABLE_OBJS)
OBJS-$(CONFIG_LUTYUV_GPU_FILTER)            += vf_lut_gpu.o $(GPU_TABLE_OBJS)
OBJS-$(CONFIG_NEGATE_GPU_FILTER)            += vf_lut_gpu.o $(GPU_TABLE_OBJS)

GPU_KERNELS-$(CONFIG_COLORCHANNELMIXER_GPU_FILTER) += channel_mixer
GPU_KERNELS-$(CONFIG_COLORSPACE_GPU_FILTER)        += colorspace
GPU_KERNELS-$(CONFIG_HALDCLUT_GPU_FILTER)          += hald lut3d
GPU_KERNELS-$(CONFIG_LUT3D_GPU_FILTER)             += lut3d
$(foreach F, CURVES EQ FADE HUE LUT LUTRGB LUTYUV NEGATE, \
    $(eval GPU_KERNELS-$(CONFIG_$F_GPU_FILTER) += lookup))
