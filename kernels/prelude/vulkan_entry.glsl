/* ENTRY, the entry point with bindings of its own choice, in GLSL. From a kernel's ENTRY,
 * ffbuild/embed defines NB_BINDINGS, and FOR_BINDINGS(read, write, update), which applies one of
 * three macros to the number and the name of each binding.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define Update int

#define FOR_ROLLED(i, count) [[dont_unroll]] for (int i = 0; i < (count); i++)

#define WORKGROUP_WIDTH  int(gl_WorkGroupSize.x)
#define WORKGROUP_HEIGHT int(gl_WorkGroupSize.y)

#define SKIP_BINDING(n, name)

#define DECLARE_READ(n, name)   VIEWS(n, readonly)
#define DECLARE_WRITE(n, name)  VIEWS(n, writeonly)
#define DECLARE_UPDATE(n, name) VIEWS(n, coherent)
FOR_BINDINGS(DECLARE_READ, DECLARE_WRITE, DECLARE_UPDATE)

/* Each access tests the binding's number. That is constant after inlining, so one case remains. */
#define LOAD_WORD(n, name) b == n ? words##n[i] :
#define LOAD_PAIR(n, name) b == n ? pairs##n[i] :
#define LOAD_QUAD(n, name) b == n ? quads##n[i] :
int load(Input b, int i) { return FOR_BINDINGS(LOAD_WORD, SKIP_BINDING, LOAD_WORD) 0; }
ivec2 load2(Input b, int i) { return FOR_BINDINGS(LOAD_PAIR, SKIP_BINDING, LOAD_PAIR) ivec2(0); }
ivec4 load4(Input b, int i) { return FOR_BINDINGS(LOAD_QUAD, SKIP_BINDING, LOAD_QUAD) ivec4(0); }

#define STORE_WORD(n, name) if (b == n) words##n[i] = value;
#define STORE_PAIR(n, name) if (b == n) pairs##n[i] = value;
#define STORE_QUAD(n, name) if (b == n) quads##n[i] = value;
void store(Output b, int i, int value) { FOR_BINDINGS(SKIP_BINDING, STORE_WORD, STORE_WORD) }
void store2(Output b, int i, ivec2 value) { FOR_BINDINGS(SKIP_BINDING, STORE_PAIR, STORE_PAIR) }
void store4(Output b, int i, ivec4 value) { FOR_BINDINGS(SKIP_BINDING, STORE_QUAD, STORE_QUAD) }

#define ADD_TO_WORD(n, name) b == n ? atomicAdd(words##n[i], value) :
int atomic_add_word(Update b, int i, int value)
{
    return FOR_BINDINGS(SKIP_BINDING, SKIP_BINDING, ADD_TO_WORD) 0;
}

#ifdef PARAMS_IN_BUFFER
#define PARAMS_BLOCK layout(binding = NB_BINDINGS, std430) readonly buffer
#else
#define PARAMS_BLOCK layout(push_constant) uniform
#endif

#define BODY_PARAMETER(n, name) int name,
#define BODY_ARGUMENT(n, name)  n,
#define BODY_HEAD(Params)                                                                          \
    void body(Params p, FOR_BINDINGS(BODY_PARAMETER, BODY_PARAMETER, BODY_PARAMETER) Tile tile)

#define ENTRY_POINT(Params)                                                                        \
    PARAMS_BLOCK ParamsBlock { Params run_params; };                                               \
    BODY_HEAD(Params);                                                                             \
    void main() { body(run_params, FOR_BINDINGS(BODY_ARGUMENT, BODY_ARGUMENT, BODY_ARGUMENT) 0); } \
    BODY_HEAD(Params)
