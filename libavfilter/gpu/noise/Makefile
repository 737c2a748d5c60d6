# The twins for noise and sharpness. Included in ../Makefile.
OBJS-$(CONFIG_BOXBLUR_GPU_FILTER) += vf_boxblur_gpu.o
OBJS-$(CONFIG_CAS_GPU_FILTER)     += vf_cas_gpu.o
OBJS-$(CONFIG_DEBAND_GPU_FILTER)  += vf_deband_gpu.o
OBJS-$(CONFIG_HQDN3D_GPU_FILTER)  += vf_hqdn3d_gpu.o
OBJS-$(CONFIG_NLMEANS_GPU_FILTER) += vf_nlmeans_gpu.o

GPU_KERNELS-$(CONFIG_BOXBLUR_GPU_FILTER) += boxblur
GPU_KERNELS-$(CONFIG_CAS_GPU_FILTER)     += cas
GPU_KERNELS-$(CONFIG_DEBAND_GPU_FILTER)  += deband
GPU_KERNELS-$(CONFIG_HQDN3D_GPU_FILTER)  += hqdn3d
GPU_KERNELS-$(CONFIG_NLMEANS_GPU_FILTER) += nlmeans nlmeans_border
