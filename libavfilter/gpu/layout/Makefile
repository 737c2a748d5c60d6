# The twins that put several pictures side by side.
OBJS-$(CONFIG_HSTACK_GPU_FILTER) += vf_stack_gpu.o
OBJS-$(CONFIG_VSTACK_GPU_FILTER) += vf_stack_gpu.o
OBJS-$(CONFIG_XSTACK_GPU_FILTER) += vf_stack_gpu.o

GPU_KERNELS-$(CONFIG_HSTACK_GPU_FILTER) += stack
GPU_KERNELS-$(CONFIG_VSTACK_GPU_FILTER) += stack
GPU_KERNELS-$(CONFIG_XSTACK_GPU_FILTER) += stack
