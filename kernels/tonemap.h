/* What the two kernels of tonemap_gpu share. They use only operations that every device rounds
 * alike, and take all else from the host's tables.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/tonemap.h"

STRUCT(Colour)
{
    float4 r;
    float4 g;
    float4 b;
};

FUNCTION float4 spread(float x)
{
    return unfused_mul(to_float4(splat(1)), x);
}

FUNCTION float4 brightest(Colour c)
{
    return max(max(c.r, c.g), c.b);
}

FUNCTION Colour amplify(Colour c, float4 gain)
{
    c.r = unfused_mul(c.r, gain);
    c.g = unfused_mul(c.g, gain);
    c.b = unfused_mul(c.b, gain);
    return c;
}

/* Compute c * gain + grey. Neither step changes a hue. */
FUNCTION Colour add_grey(Colour c, float4 gain, float4 grey)
{
    c.r = unfused_mad(c.r, gain, grey);
    c.g = unfused_mad(c.g, gain, grey);
    c.b = unfused_mad(c.b, gain, grey);
    return c;
}

FUNCTION float4 along_segment(Input table, int4 segment, float4 distance)
{
    const int2 x = load2(table, segment.x);
    const int2 y = load2(table, segment.y);
    const int2 z = load2(table, segment.z);
    const int2 w = load2(table, segment.w);

    return unfused_mad(from_bits(INT4(x.y, y.y, z.y, w.y)), distance,
                       from_bits(INT4(x.x, y.x, z.x, w.x)));
}

/* Evaluate a function of light, whose segments begin at first. It is level beyond their ends. */
FUNCTION float4 of_light(Input table, int first, float4 light)
{
    const int span   = TONEMAP_SEGMENTS << TONEMAP_FRACTION_BITS;
    const int4 bits  = max(float_bits(light), splat(TONEMAP_LEAST_LIGHT));
    const int4 place = min(bits - TONEMAP_LEAST_LIGHT, splat(span - 1));

    return along_segment(table, first + (place >> TONEMAP_FRACTION_BITS),
                         to_float4(place & ((1 << TONEMAP_FRACTION_BITS) - 1)));
}
