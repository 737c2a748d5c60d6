#version 450
/* The kernel dialect, in GLSL. doc/kernels.md describes it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#extension GL_GOOGLE_cpp_style_line_directive : require
#extension GL_EXT_control_flow_attributes : require

#define int2   ivec2
#define int4   ivec4
#define bool4  bvec4
#define float4 vec4

#define INT2(x, y)       ivec2(x, y)
#define INT4(x, y, z, w) ivec4(x, y, z, w)
#define splat(x)         ivec4(x)
#define to_int4(v)       ivec4(v)
#define to_float4(v)     vec4(v)
#define float_bits(v)    floatBitsToInt(v)
#define from_bits(v)     intBitsToFloat(v)
#define round_even(v)    roundEven(v)

#define absolute(v)           abs(v)
#define less(a, b)            lessThan(a, b)
#define choose(when, yes, no) mix(no, yes, when)
#define wrapping_mad(a, b, c) ((a) * (b) + (c))

/* GLSL cannot pass buffers around, so these are binding numbers, which fold away when inlined. */
#define Input  int
#define Output int
#define Tile   int

#define VIEWS(n, access)                                                                           \
    layout(binding = n) access buffer Words##n { int words##n[]; };                                \
    layout(binding = n) access buffer Pairs##n { ivec2 pairs##n[]; };                              \
    layout(binding = n) access buffer Quads##n { ivec4 quads##n[]; };

vec4 precise_mul(vec4 a, vec4 b) { precise vec4 result = a * b; return result; }
vec4 precise_add(vec4 a, vec4 b) { precise vec4 result = a + b; return result; }
#define unfused_mul(a, b)    precise_mul(a, vec4(b))
#define unfused_add(a, b)    precise_add(a, vec4(b))
#define unfused_mad(a, b, c) unfused_add(unfused_mul(a, b), c)

#define FUNCTION
#define STRUCT(name) struct name
#define FOR_UNROLLED(i, count) [[unroll]] for (int i = 0; i < (count); i++)
#define VARIANTS(count) layout(constant_id = 0) const int VARIANT = 0;
#define WORKGROUP(width, height, tile_quads)                                                       \
    layout(local_size_x = width, local_size_y = height) in;                                        \
    shared ivec4 shared_quads[tile_quads];
#define TILE(tile, i)  shared_quads[i]
#define tile_barrier() barrier()

#define GLOBAL_X int(gl_GlobalInvocationID.x)
#define GLOBAL_Y int(gl_GlobalInvocationID.y)
#define GROUP_X  int(gl_WorkGroupID.x)
#define GROUP_Y  int(gl_WorkGroupID.y)
#define LOCAL_X  int(gl_LocalInvocationID.x)
#define LOCAL_Y  int(gl_LocalInvocationID.y)
