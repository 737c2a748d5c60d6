# Included in ../Makefile.
GPU_SCALE_OBJS = $(addprefix gpu/scale/, colour.o compat.o exact.o options.o plan.o size.o steps.o)
