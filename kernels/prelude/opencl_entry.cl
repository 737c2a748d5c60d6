/* ENTRY, the entry point with bindings of its own choice, in OpenCL C. From a kernel's ENTRY,
 * ffbuild/embed defines FOR_BINDINGS(read, write, update), which applies one of three macros to the
 * number and the name of each binding.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define Update __global int *restrict

#define FOR_ROLLED(i, count) _Pragma("unroll 1") for (int i = 0; i < (count); i++)

#define atomic_add_word(b, i, value)                                                               \
    as_int(atomic_add((volatile __global uint *)(b) + (i), as_uint((int)(value))))

#ifdef PARAMS_IN_BUFFER
#define PARAMS_ARGUMENT(Params) __global const Params *restrict run_params
#define PARAMS_VALUE            (*run_params)
#else
#define PARAMS_ARGUMENT(Params) Params run_params
#define PARAMS_VALUE            run_params
#endif

#define ENTRY_INPUT(n, name)  Input buffer##n, uint offset##n,
#define ENTRY_OUTPUT(n, name) Output buffer##n, uint offset##n,

#define BODY_INPUT(n, name)    Input name,
#define BODY_OUTPUT(n, name)   Output name,
#define BODY_ARGUMENT(n, name) buffer##n + offset##n,
#define BODY_HEAD(Params)                                                                          \
    FUNCTION void body(Params p, FOR_BINDINGS(BODY_INPUT, BODY_OUTPUT, BODY_OUTPUT) Tile tile)

#define ENTRY_POINT(Params)                                                                        \
    BODY_HEAD(Params);                                                                             \
    __kernel __attribute__((reqd_work_group_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT, 1)))           \
    void entry(FOR_BINDINGS(ENTRY_INPUT, ENTRY_OUTPUT, ENTRY_OUTPUT) PARAMS_ARGUMENT(Params))      \
    {                                                                                              \
        __local int4 tile[TILE_QUADS];                                                             \
        body(PARAMS_VALUE, FOR_BINDINGS(BODY_ARGUMENT, BODY_ARGUMENT, BODY_ARGUMENT) tile);        \
    }                                                                                              \
    BODY_HEAD(Params)
