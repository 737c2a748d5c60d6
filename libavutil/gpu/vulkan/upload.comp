#version 450
/* Reads pinned memory across the bus. A few workgroups stride through it, which leaves room for
 * kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

layout(local_size_x = 128) in;
layout(push_constant) uniform Params { uint quads; };
layout(binding = 0) readonly buffer Source { uvec4 src[]; };
layout(binding = 4) writeonly buffer Destination { uvec4 dst[]; };

void main()
{
    const uint step = gl_NumWorkGroups.x * gl_WorkGroupSize.x;

    for (uint i = gl_GlobalInvocationID.x; i < quads; i += step)
        dst[i] = src[i];
}
