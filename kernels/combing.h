/* yadif and bwdif keep a spatial guess near the temporal mean, by a leeway from motion and combing.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The leeway from combing: by how much the temporal mean sticks out beyond both kept rows, as far
 * as a temporal mean two rows away does the same. No result is negated on its way into a max(),
 * since NVIDIA's compiler can drop that sign. */
FUNCTION int4 combing(int4 far_up, int4 up, int4 mean, int4 down, int4 far_down)
{
    const int4 ridge  = min(mean - max(up, down), max(far_up - up, far_down - down));
    const int4 furrow = min(min(up, down) - mean, max(up - far_up, down - far_down));

    return max(ridge, furrow);
}
