/* Access to whole RGB pixels, packed or planar, four of a row at a time. Floats come as their bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/rgb.h"
#include "quad.h"

/* Four quads: as they lie in memory, or one for each slot, or one for each of red, green, blue and
 * the fourth channel. */
STRUCT(Quads)
{
    int4 a, b, c, d;
};

FUNCTION int4 quad_at(Quads q, int index)
{
    return index == 0 ? q.a : index == 1 ? q.b : index == 2 ? q.c : q.d;
}

FUNCTION Quads quads_of(int4 a, int4 b, int4 c, int4 d)
{
    Quads q;

    q.a = a;
    q.b = b;
    q.c = c;
    q.d = d;
    return q;
}

FUNCTION Quads transposed(Quads q)
{
    return quads_of(INT4(q.a.x, q.b.x, q.c.x, q.d.x), INT4(q.a.y, q.b.y, q.c.y, q.d.y),
                    INT4(q.a.z, q.b.z, q.c.z, q.d.z), INT4(q.a.w, q.b.w, q.c.w, q.d.w));
}

FUNCTION Quads slots_of(RgbLayout rgb, Quads q)
{
    if (rgb.is_packed == 0)
        return q;
    if (rgb.nb_slots == 4)
        return transposed(q);
    return quads_of(INT4(q.a.x, q.a.w, q.b.z, q.c.y), INT4(q.a.y, q.b.x, q.b.w, q.c.z),
                    INT4(q.a.z, q.b.y, q.c.x, q.c.w), q.d);
}

FUNCTION Quads repacked(RgbLayout rgb, Quads q)
{
    if (rgb.is_packed == 0)
        return q;
    if (rgb.nb_slots == 4)
        return transposed(q);
    return quads_of(INT4(q.a.x, q.b.x, q.c.x, q.a.y), INT4(q.b.y, q.c.y, q.a.z, q.b.z),
                    INT4(q.c.z, q.a.w, q.b.w, q.c.w), q.d);
}

/* Where a part of four pixels lies: its quad, and its row counted through all planes. */
FUNCTION int2 find_part(RgbLayout rgb, int quad, int y, int part)
{
    if (rgb.is_packed != 0)
        return INT2(quad * rgb.nb_slots + part, y);
    return INT2(quad, y + part * rgb.plane.height);
}

FUNCTION int4 load_part(Input src, RgbLayout rgb, int quad, int y, int part)
{
    const int2 at = find_part(rgb, quad, y, part);

    if (part >= rgb.nb_slots || at.x >= quads_in(rgb.plane))
        return splat(0);
    if (rgb.log2_bytes == 2)
        return load4(src, widened_quad(rgb.plane, 2, at.x, at.y));
    return load_quad(src, rgb.plane, rgb.log2_bytes == 1, at.x, at.y);
}

FUNCTION void store_part(Output dst, RgbLayout rgb, int quad, int y, int part, int4 v)
{
    const int2 at = find_part(rgb, quad, y, part);

    if (part >= rgb.nb_slots || at.x >= quads_in(rgb.plane))
        return;
    if (rgb.log2_bytes == 2)
        store4(dst, widened_quad(rgb.plane, 2, at.x, at.y), v);
    else
        store_quad(dst, rgb.plane, rgb.log2_bytes == 1, at.x, at.y, v);
}

/* Get red, green, blue and the fourth channel. */
FUNCTION Quads load_pixels(Input src, RgbLayout rgb, int quad, int y)
{
    const Quads parts = quads_of(load_part(src, rgb, quad, y, 0), load_part(src, rgb, quad, y, 1),
                                 load_part(src, rgb, quad, y, 2), load_part(src, rgb, quad, y, 3));
    const Quads slots = slots_of(rgb, parts);
    const int fourth  = 0 + 1 + 2 + 3 - rgb.red - rgb.green - rgb.blue;

    return quads_of(quad_at(slots, rgb.red), quad_at(slots, rgb.green), quad_at(slots, rgb.blue),
                    quad_at(slots, fourth));
}

FUNCTION int4 channel_in_slot(RgbLayout rgb, Quads channels, int slot)
{
    return slot == rgb.red     ? channels.a
           : slot == rgb.green ? channels.b
           : slot == rgb.blue  ? channels.c
                               : channels.d;
}

FUNCTION void store_pixels(Output dst, RgbLayout rgb, int quad, int y, Quads channels)
{
    const Quads slots =
        quads_of(channel_in_slot(rgb, channels, 0), channel_in_slot(rgb, channels, 1),
                 channel_in_slot(rgb, channels, 2), channel_in_slot(rgb, channels, 3));
    const Quads parts = repacked(rgb, slots);

    FOR_UNROLLED (part, 4)
        store_part(dst, rgb, quad, y, part, quad_at(parts, part));
}

/* A float in all four elements. */
FUNCTION float4 spread(float x)
{
    return to_float4(splat(0)) + x;
}
