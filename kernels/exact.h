/* Square root and division, rounded to the nearest even as IEEE 754 asks. Neither API promises that
 * of its own operations, so those only give an estimate here, which integer arithmetic corrects.
 *
 * Denormal operands and results are exact too, even on a device that flushes them in arithmetic.
 * NaNs are those of x86: the first NaN operand made quiet, or else 0xFFC00000.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bits of a float. */
#define EXACT_MAGNITUDE 0x7FFFFFFF
#define EXACT_INFINITY  0x7F800000
#define EXACT_UNIT      0x00800000 /* the mantissa's implicit one, and the least normal number */
#define EXACT_QUIET     0x00400000
#define EXACT_INVALID   (-0x00400000)

/* The root of zero or of a positive normal number. With the mantissa scaled so that its root has 24
 * bits, the device's estimate is so close that the residue fits 32. */
FUNCTION float4 exact_sqrt_normal(float4 x)
{
    const int4 bits     = float_bits(x);
    const int4 exponent = (bits >> 23) - 127;
    const int4 mantissa = ((bits & (EXACT_UNIT - 1)) | EXACT_UNIT) << (exponent & 1);
    const int4 square   = mantissa << 23;
    int4 root           = to_int4(sqrt(to_float4(mantissa) * 8388608.0f));

    /* After one step of Newton's method, the root is off by one at most. */
    root += to_int4(to_float4(wrapping_mad(root, -root, square)) / to_float4(2 * root));
    const int4 residue = wrapping_mad(root, -root, square);
    root = choose(less(root, residue), root + 1, choose(less(-root, residue), root, root - 1));

    const int4 result = (((exponent >> 1) + 126) << 23) + root;
    return from_bits(choose(less(splat(0), bits), result, splat(0)));
}

/* A magnitude's bits, with a denormal's leading one moved to the implicit place. The exponent field
 * is then zero or negative. Converting the bits as an integer finds that one, and is exact. */
FUNCTION int4 exact_normalize(int4 magnitude)
{
    const int4 shifted = float_bits(to_float4(magnitude)) - (149 << 23);
    return choose(less(magnitude, splat(EXACT_UNIT)), shifted, magnitude);
}

/* The operand made quiet if it is a NaN, or else the result. */
FUNCTION int4 exact_pass_nan(int4 operand, int4 result)
{
    const bool4 is_nan = less(splat(EXACT_INFINITY), operand & EXACT_MAGNITUDE);
    return choose(is_nan, operand | EXACT_QUIET, result);
}

FUNCTION float4 exact_sqrt(float4 x)
{
    const int4 bits      = float_bits(x);
    const int4 magnitude = bits & EXACT_MAGNITUDE;

    /* A denormal is scaled by 4 ^ 12, and its root by 2 ^ -12. */
    const int4 scale  = choose(less(magnitude, splat(EXACT_UNIT)), splat(12 << 23), splat(0));
    const int4 normal = exact_normalize(magnitude) + 2 * scale;
    int4 result       = float_bits(exact_sqrt_normal(from_bits(normal))) - scale;

    result = choose(less(magnitude, splat(EXACT_INFINITY)), result, bits);
    result = choose(less(bits, splat(0)), splat(EXACT_INVALID), result);
    result = choose(less(splat(0), magnitude), result, bits);
    return from_bits(exact_pass_nan(bits, result));
}

/* For a quotient of mantissas from 1 to 2: its first 25 bits, then a sticky bit for all others. */
FUNCTION int4 exact_quotient(int4 dividend, int4 divisor)
{
    /* The estimate is off by a few units, so its residue fits 32 bits. */
    const int4 estimate = to_int4(to_float4(dividend) / to_float4(divisor) * 16777216.0f);
    const int4 residue  = wrapping_mad(estimate, -divisor, dividend << 24);

    /* The correction gives one of the two nearest integers, and the remainder's sign says which. */
    const int4 correction = to_int4(round_even(to_float4(residue) / to_float4(divisor)));
    const int4 remainder  = residue - correction * divisor;

    return 2 * (estimate + correction) + clamp(remainder, splat(-1), splat(1));
}

/* The quotient of two finite magnitudes that are not zero. */
FUNCTION int4 exact_div_finite(int4 a, int4 b)
{
    const int4 normal_a = exact_normalize(a);
    const int4 normal_b = exact_normalize(b);
    const int4 dividend = (normal_a & (EXACT_UNIT - 1)) | EXACT_UNIT;
    const int4 divisor  = (normal_b & (EXACT_UNIT - 1)) | EXACT_UNIT;
    const int4 borrow   = choose(less(dividend, divisor), splat(1), splat(0));
    const int4 quotient = exact_quotient(dividend << borrow, divisor);
    const int4 exponent = (normal_a >> 23) - (normal_b >> 23) + 127 - borrow;

    /* A normal result drops two of the quotient's 26 bits, and a denormal one more. */
    const int4 dropped    = 2 + clamp(1 - exponent, splat(0), splat(25));
    const int4 below_half = (splat(1) << (dropped - 1)) - 1;
    const int4 is_odd     = quotient >> dropped & 1;
    const int4 mantissa   = (quotient + below_half + is_odd) >> dropped;

    /* The mantissa's leading one adds the last 1 to the exponent field. */
    const int4 field = clamp(exponent - 1, splat(0), splat(254));
    return min((field << 23) + mantissa, splat(EXACT_INFINITY));
}

FUNCTION float4 exact_div(float4 dividend, float4 divisor)
{
    const int4 infinity = splat(EXACT_INFINITY);
    const int4 a        = float_bits(dividend) & EXACT_MAGNITUDE;
    const int4 b        = float_bits(divisor) & EXACT_MAGNITUDE;
    const int4 sign     = (float_bits(dividend) ^ float_bits(divisor)) & ~EXACT_MAGNITUDE;
    int4 result         = exact_div_finite(a, b);

    /* 0 / b and a / infinity are zero, and infinity / b and a / 0 are infinite. */
    result = choose(less(splat(0), min(a, infinity - b)), result, splat(0));
    result = choose(less(splat(0), min(b, infinity - a)), result, infinity);
    result |= sign;

    /* 0 / 0 and infinity / infinity are invalid. */
    result = choose(less(splat(0), max(a, b)), result, splat(EXACT_INVALID));
    result = choose(less(min(a, b), infinity), result, splat(EXACT_INVALID));

    result = exact_pass_nan(float_bits(divisor), result);
    return from_bits(exact_pass_nan(float_bits(dividend), result));
}
