# Included in ../Makefile.
GPU_SCALE_OBJS = $(addprefix gpu/scale/, colour.o compat.o exact.o host.o options.o plan.o route.o \
                                         size.o steps.o)
