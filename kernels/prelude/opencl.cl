/* The kernel dialect, in OpenCL C. doc/kernels.md describes it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma OPENCL FP_CONTRACT OFF

#define bool4 int4

#define INT2(x, y)       ((int2)(x, y))
#define INT4(x, y, z, w) ((int4)(x, y, z, w))
#define splat(x)         ((int4)(x))
#define to_int4(v)       convert_int4(v)
#define to_float4(v)     convert_float4(v)
#define float_bits(v)    as_int4(v)
#define from_bits(v)     as_float4(v)
#define round_even(v)    rint(v)

#define absolute(v)           as_int4(abs(v))
#define less(a, b)            ((a) < (b))
#define choose(when, yes, no) select(no, yes, when)
#define wrapping_mad(a, b, c) as_int4(as_uint4(a) * as_uint4((int4)(b)) + as_uint4(c))

#define Input  __global const int *restrict
#define Output __global int *restrict
#define Tile   __local int4 *

#define load(b, i)          (b)[i]
#define load2(b, i)         ((__global const int2 *)(b))[i]
#define load4(b, i)         ((__global const int4 *)(b))[i]
#define store(b, i, value)  ((b)[i] = (value))
#define store2(b, i, value) (((__global int2 *)(b))[i] = (value))
#define store4(b, i, value) (((__global int4 *)(b))[i] = (value))

#define unfused_mul(a, b)    ((a) * (b))
#define unfused_add(a, b)    ((a) + (b))
#define unfused_mad(a, b, c) ((a) * (b) + (c))

#define FUNCTION     static inline __attribute__((always_inline))
#define STRUCT(name) typedef struct name name; struct name
#define FOR_UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define VARIANTS(count)
#define WORKGROUP(width, height, tile_quads)                                                       \
    enum { WORKGROUP_WIDTH = width, WORKGROUP_HEIGHT = height, TILE_QUADS = tile_quads };
#define TILE(tile, i)  (tile)[i]
#define tile_barrier() barrier(CLK_LOCAL_MEM_FENCE)

#define GLOBAL_X ((int)get_global_id(0))
#define GLOBAL_Y ((int)get_global_id(1))
#define GROUP_X  ((int)get_group_id(0))
#define GROUP_Y  ((int)get_group_id(1))
#define LOCAL_X  ((int)get_local_id(0))
#define LOCAL_Y  ((int)get_local_id(1))
