/* KERNEL, the entry point with four inputs and two outputs, in GLSL.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

VIEWS(0, readonly) VIEWS(1, readonly) VIEWS(2, readonly) VIEWS(3, readonly)
VIEWS(4, writeonly) VIEWS(5, writeonly)

#define READ(view)  return b == 0 ? view##0[i] : b == 1 ? view##1[i] : b == 2 ? view##2[i] : view##3[i];
#define WRITE(view) if (b == 4) view##4[i] = value; else view##5[i] = value;
int load(Input b, int i) { READ(words) }
ivec2 load2(Input b, int i) { READ(pairs) }
ivec4 load4(Input b, int i) { READ(quads) }
void store(Output b, int i, int value) { WRITE(words) }
void store2(Output b, int i, ivec2 value) { WRITE(pairs) }
void store4(Output b, int i, ivec4 value) { WRITE(quads) }

#define KERNEL(Params, in0, in1, in2, in3, out0, out1)                                             \
    layout(push_constant) uniform PushConstants { Params pushed; };                                \
    void body(Params p, Input in0, Input in1, Input in2, Input in3, Output out0, Output out1,      \
              Tile tile);                                                                          \
    void main() { body(pushed, 0, 1, 2, 3, 4, 5, 0); }                                             \
    void body(Params p, Input in0, Input in1, Input in2, Input in3, Output out0, Output out1,      \
              Tile tile)
