/* Quads of 8-bit samples that need not begin at a word.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

FUNCTION int4 bytes_of(int word)
{
    return INT4(word, word >> 8, word >> 16, word >> 24) & 0xFF;
}

/* The quad that begins 0 to 24 bits into the first of two words. Shifts by 32 are undefined, so
 * each of these takes two steps. */
FUNCTION int4 bytes_across(int first, int second, int shift)
{
    const int from_second = -2 << (31 - shift);
    const int low         = (first >> shift) & ~from_second;
    const int high        = (second << 1) << (31 - shift);

    return bytes_of(low | high);
}
