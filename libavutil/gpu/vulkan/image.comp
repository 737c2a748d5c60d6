#version 450
/* Copies the planes of an image to a buffer, or with EXPORT the other way. Each plane is seen as
 * one unsigned integer of 1, 2 or 4 bytes for each pixel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#define TILE_SIZE  32
#define LANES_DOWN 4
#define ROWS       (TILE_SIZE / LANES_DOWN)

struct Plane {
    int x, y, width, height;     /* in pixels */
    int step, stride, offset;    /* in bytes */
};

layout(local_size_x = TILE_SIZE, local_size_y = LANES_DOWN) in;
layout(push_constant) uniform Params { Plane planes[4]; };

/* The invocation's column, of pixels or of words, and its first row. */
ivec2 locate()
{
    return ivec2(gl_WorkGroupID.xy * TILE_SIZE + gl_LocalInvocationID.xy);
}

#ifdef EXPORT

layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 7) writeonly uniform uimage2D images[4];

void copy(writeonly uimage2D image, Plane p)
{
    const ivec2 at = locate();
    const int byte = at.x * p.step;
    uint values[ROWS];

    if (at.x >= p.width || at.y >= p.height)
        return;
    [[unroll]] for (int i = 0; i < ROWS; i++) {
        const int y = min(at.y + i * LANES_DOWN, p.height - 1);
        values[i] = words[(uint(p.offset) + uint(y) * uint(p.stride) + uint(byte)) >> 2];
    }
    [[unroll]] for (int i = 0; i < ROWS; i++) {
        const int y = at.y + i * LANES_DOWN;

        if (y < p.height)
            imageStore(image, ivec2(p.x + at.x, p.y + y),
                       uvec4(bitfieldExtract(values[i], 8 * (byte & 3), 8 * p.step)));
    }
}

#else

layout(binding = 4) writeonly buffer Words { uint words[]; };
layout(binding = 6) uniform utexture2D images[4];

uint fetch(utexture2D image, Plane p, int x, int y)
{
    return texelFetch(image, ivec2(p.x + min(x, p.width - 1), p.y + min(y, p.height - 1)), 0).x;
}

void copy(utexture2D image, Plane p)
{
    const ivec2 at = locate();
    const int x    = at.x * (4 / p.step);
    uint values[ROWS];

    if (x >= p.width || at.y >= p.height)
        return;
    [[unroll]] for (int i = 0; i < ROWS; i++) {
        const int y = at.y + i * LANES_DOWN;

        values[i] = fetch(image, p, x, y);
        if (p.step == 2)
            values[i] |= fetch(image, p, x + 1, y) << 16;
        if (p.step == 1)
            values[i] |= fetch(image, p, x + 1, y) << 8 | fetch(image, p, x + 2, y) << 16 |
                         fetch(image, p, x + 3, y) << 24;
    }
    [[unroll]] for (int i = 0; i < ROWS; i++) {
        const int y = at.y + i * LANES_DOWN;

        if (y < p.height)
            words[((uint(p.offset) + uint(y) * uint(p.stride)) >> 2) + uint(at.x)] = values[i];
    }
}

#endif

/* Indexing an array of images by a variable is an optional feature. */
void main()
{
    if (gl_WorkGroupID.z == 0)
        copy(images[0], planes[0]);
    else if (gl_WorkGroupID.z == 1)
        copy(images[1], planes[1]);
    else if (gl_WorkGroupID.z == 2)
        copy(images[2], planes[2]);
    else
        copy(images[3], planes[3]);
}
