# Included in ../Makefile.
GPU_TEXT_OBJS = $(addprefix gpu/text/, blend.o canvas.o render.o)

OBJS-$(CONFIG_ASS_GPU_FILTER)       += vf_subtitles_gpu.o $(GPU_TEXT_OBJS)
OBJS-$(CONFIG_DRAWTEXT_GPU_FILTER)  += vf_drawtext_gpu.o $(GPU_TEXT_OBJS)
OBJS-$(CONFIG_SUBTITLES_GPU_FILTER) += vf_subtitles_gpu.o $(GPU_TEXT_OBJS)

GPU_KERNELS-$(CONFIG_ASS_GPU_FILTER)       += text
GPU_KERNELS-$(CONFIG_DRAWTEXT_GPU_FILTER)  += text
GPU_KERNELS-$(CONFIG_SUBTITLES_GPU_FILTER) += text
