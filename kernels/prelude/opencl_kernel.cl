/* KERNEL, the entry point with four inputs and two outputs, in OpenCL C.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define KERNEL(Params, in0, in1, in2, in3, out0, out1)                                             \
    FUNCTION void body(Params, Input, Input, Input, Input, Output, Output, Tile);                  \
    __kernel __attribute__((reqd_work_group_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT, 1)))           \
    void entry(Input b0, Input b1, Input b2, Input b3, Output b4, Output b5, Params p)             \
    {                                                                                              \
        __local int4 tile[TILE_QUADS];                                                             \
        body(p, b0, b1, b2, b3, b4, b5, tile);                                                     \
    }                                                                                              \
    FUNCTION void body(Params p, Input in0, Input in1, Input in2, Input in3, Output out0,          \
                       Output out1, Tile tile)
