/* Tables of 16-bit entries, two to a word.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

FUNCTION int4 load_entries(Input table, int4 index)
{
    const int4 at = index >> 1;
    const int4 words =
        INT4(load(table, at.x), load(table, at.y), load(table, at.z), load(table, at.w));

    return (words >> (16 * (index & 1))) & 0xFFFF;
}
