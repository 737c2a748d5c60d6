# Included in ../Makefile.
GPU_SCALE_OBJS = $(addprefix gpu/scale/, colour.o compat.o cube.o exact.o gamut.o host.o layout.o \
                                         options.o plan.o route.o size.o steps.o)
