/* Interpolating between the points of a cube of colours. Each operation is rounded by itself, in
 * the order that gives the bytes of lut3d.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The eight points around a colour. Elements x, y and z are for red, green and blue. */
STRUCT(Cell)
{
    int origin;      /* the number of the first point */
    int4 step;       /* from a point to the next on each axis; 0 at the cube's end */
    float4 fraction; /* how far the colour lies along each step */
};

FUNCTION float4 corner(Input cube, Cell cell, int offset)
{
    return from_bits(load4(cube, cell.origin + offset));
}

FUNCTION float4 minus(float4 a, float4 b)
{
    return unfused_add(a, -b);
}

FUNCTION float4 between(float4 a, float4 b, float4 fraction)
{
    return unfused_mad(minus(b, a), fraction, a);
}

/* How the colour changes along one step from a corner. */
FUNCTION float4 slope(Input cube, Cell cell, int offset, int step)
{
    return minus(corner(cube, cell, offset + step), corner(cube, cell, offset));
}

/* How far a face is from flat. Corners a and d are opposite. */
FUNCTION float4 twist(Input cube, Cell cell, int a, int b, int c, int d)
{
    const float4 partial = minus(corner(cube, cell, a), corner(cube, cell, b));
    return unfused_add(minus(partial, corner(cube, cell, c)), corner(cube, cell, d));
}

FUNCTION float4 nearest(Input cube, Cell cell)
{
    const int4 taken = choose(less(cell.fraction, spread(0.5f)), splat(0), cell.step);
    return corner(cube, cell, taken.x + taken.y + taken.z);
}

FUNCTION float4 along_red(Input cube, Cell cell, int offset)
{
    return unfused_mad(slope(cube, cell, offset, cell.step.x), cell.fraction.x,
                       corner(cube, cell, offset));
}

FUNCTION float4 along_green(Input cube, Cell cell, int offset)
{
    return between(along_red(cube, cell, offset), along_red(cube, cell, offset + cell.step.y),
                   spread(cell.fraction.y));
}

FUNCTION float4 trilinear(Input cube, Cell cell)
{
    return between(along_green(cube, cell, 0), along_green(cube, cell, cell.step.z),
                   spread(cell.fraction.z));
}

/* The tetrahedron's corners lie on the path that takes the steps by falling fraction. */
FUNCTION float4 tetrahedral(Input cube, Cell cell)
{
    const float4 f     = cell.fraction;
    const int4 step    = cell.step;
    const int diagonal = step.x + step.y + step.z;
    const float most   = max(max(f.x, f.y), f.z);
    const float least  = min(min(f.x, f.y), f.z);
    const float middle = max(min(f.x, f.y), min(max(f.x, f.y), f.z));
    int first, last;

    if (f.x > f.y) {
        first = f.x > f.z ? step.x : step.z;
        last  = f.y > f.z ? step.z : step.y;
    } else {
        first = f.z > f.y ? step.z : step.y;
        last  = f.z > f.x ? step.x : step.z;
    }
    float4 sum = unfused_mul(corner(cube, cell, 0), minus(spread(1.0f), spread(most)));
    sum        = unfused_mad(corner(cube, cell, first), minus(spread(most), spread(middle)), sum);
    sum =
        unfused_mad(corner(cube, cell, diagonal - last), minus(spread(middle), spread(least)), sum);
    return unfused_mad(corner(cube, cell, diagonal), least, sum);
}

/* The pyramid stands on the face across the axis with the least fraction. The slope on that axis is
 * taken at the face's far corner. */
FUNCTION float4 pyramid(Input cube, Cell cell)
{
    const float4 f  = cell.fraction;
    const int4 step = cell.step;
    int4 start      = splat(0);
    float4 bend;

    if (f.y > f.x && f.z > f.x) {
        start.x = step.y + step.z;
        bend    = unfused_mul(unfused_mul(twist(cube, cell, start.x, step.z, step.y, 0), f.y), f.z);
    } else if (f.x > f.y && f.z > f.y) {
        start.y = step.x + step.z;
        bend    = unfused_mul(unfused_mul(twist(cube, cell, start.y, step.z, step.x, 0), f.x), f.z);
    } else {
        start.z = step.x + step.y;
        bend    = unfused_mul(unfused_mul(twist(cube, cell, start.z, step.x, step.y, 0), f.x), f.y);
    }
    float4 sum = unfused_mad(slope(cube, cell, start.x, step.x), f.x, corner(cube, cell, 0));
    sum        = unfused_mad(slope(cube, cell, start.y, step.y), f.y, sum);
    sum        = unfused_mad(slope(cube, cell, start.z, step.z), f.z, sum);
    return unfused_add(sum, bend);
}

/* The twist of the face that a step from a corner spans with the green axis. */
FUNCTION float4 side_twist(Input cube, Cell cell, int offset, int step)
{
    return twist(cube, cell, offset, offset + cell.step.y, offset + step,
                 offset + step + cell.step.y);
}

/* The prism runs along green. Of red and blue, the one with the larger fraction steps first. */
FUNCTION float4 prism(Input cube, Cell cell)
{
    const float4 f       = cell.fraction;
    const int4 step      = cell.step;
    const int red_start  = f.z > f.x ? step.z : 0;
    const int blue_start = f.z > f.x ? 0 : step.x;

    float4 sum = unfused_mad(slope(cube, cell, blue_start, step.z), f.z, corner(cube, cell, 0));
    sum        = unfused_mad(slope(cube, cell, red_start, step.x), f.x, sum);
    sum        = unfused_mad(slope(cube, cell, 0, step.y), f.y, sum);
    sum = unfused_mad(unfused_mul(side_twist(cube, cell, blue_start, step.z), f.z), f.y, sum);
    return unfused_mad(unfused_mul(side_twist(cube, cell, red_start, step.x), f.x), f.y, sum);
}
