#version 450
/* Reads pinned memory across the bus. A few workgroups stride through it, which leaves room for
 * kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* All figures are in units of 16 bytes. */
struct Region {
    uint src_offset, src_stride;
    uint dst_offset, dst_stride;
    uint row_size, size; /* the last is 0 if the region is not used */
};

layout(local_size_x = 128) in;
layout(push_constant) uniform Params { Region regions[4]; };
layout(binding = 0) readonly buffer Source0 { uvec4 src0[]; };
layout(binding = 1) readonly buffer Source1 { uvec4 src1[]; };
layout(binding = 2) readonly buffer Source2 { uvec4 src2[]; };
layout(binding = 3) readonly buffer Source3 { uvec4 src3[]; };
layout(binding = 4) writeonly buffer Destination { uvec4 dst[]; };

/* A macro, because a function cannot take a buffer. */
#define COPY_ROWS(src, r)                                                                          \
    for (uint i = gl_GlobalInvocationID.x; i < r.size; i += step) {                                \
        const uint y = i / r.row_size;                                                             \
        const uint x = i - y * r.row_size;                                                         \
                                                                                                   \
        dst[r.dst_offset + y * r.dst_stride + x] = src[r.src_offset + y * r.src_stride + x];       \
    }

void main()
{
    const uint step = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    const Region first = regions[0];

    if (first.size == first.row_size && first.src_offset == 0 && first.dst_offset == 0) {
        /* The usual case, with no division. */
        for (uint i = gl_GlobalInvocationID.x; i < first.size; i += step)
            dst[i] = src0[i];
    } else {
        COPY_ROWS(src0, first)
    }
    COPY_ROWS(src1, regions[1])
    COPY_ROWS(src2, regions[2])
    COPY_ROWS(src3, regions[3])
}
