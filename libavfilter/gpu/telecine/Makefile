# The twins that undo telecine.
OBJS-$(CONFIG_DECIMATE_GPU_FILTER)   += vf_decimate_gpu.o gpu/telecine/blocks.o
OBJS-$(CONFIG_FIELDMATCH_GPU_FILTER) += vf_fieldmatch_gpu.o gpu/telecine/blocks.o gpu/telecine/matches.o

GPU_KERNELS-$(CONFIG_DECIMATE_GPU_FILTER)   += block_differences block_peaks
GPU_KERNELS-$(CONFIG_FIELDMATCH_GPU_FILTER) += block_differences block_peaks comb_chroma comb_counts \
                                               comb_mask field_sums field_weave
