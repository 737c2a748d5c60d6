/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/gpu/work_limit.h"
#include "libavutil/mem.h"
#include "passes.h"

#define FIRST_DECLARED GPU_OUTPUT(GPU_MAX_OUTPUTS)

/** A growing array that keeps its memory when it is emptied. */
typedef struct List {
    void *items;
    unsigned allocated; ///< bytes
    int count;
} List;

typedef struct Program {
    char kernel[128];
    int variant;
    AVGPUProgram *handle;
} Program;

enum BufferKind {
    TABLE,
    STATE,
    SCRATCH,
    RESULTS,
};

typedef struct Buffer {
    enum BufferKind kind;
    size_t size;
    AVBufferRef *ref;          ///< its own, except that scratch is borrowed during a run
    int first_pass, last_pass; ///< that name it, or -1
    int slot;                  ///< the number of its buffer in the GPUScratch, or -1
} Buffer;

typedef struct Pass {
    AVGPUProgram *program;
    int first_binding, nb_bindings;
    int first_word; ///< of its parameters
    size_t params_size;
    GPUGrid grid;
    int64_t work;
} Pass;

struct GPUPasses {
    AVGPUContext *gpu;
    GPUScratch *scratch;
    int error;
    int is_ready;

    List programs, buffers, passes;
    List names;    ///< of the buffers of all passes, as int
    List bindings; ///< the same as AVGPUBinding, during a run
    List words;    ///< the parameters of all passes

    int64_t open_work;   ///< of the passes that may not have been submitted yet
    uint64_t open_fence; ///< of the last of those
};

void ff_gpu_passes_fail(GPUPasses *p, int error)
{
    if (!p->error && error < 0)
        p->error = error;
}

/** @return the first of count new items, or NULL if the passes have failed */
static void *extend(GPUPasses *p, List *list, int count, size_t item_size)
{
    uint8_t *items;

    if (p->error)
        return NULL;
    items = av_fast_realloc(list->items, &list->allocated, (list->count + count) * item_size);
    if (!items) {
        ff_gpu_passes_fail(p, AVERROR(ENOMEM));
        return NULL;
    }
    list->items = items;
    list->count += count;
    return items + (list->count - count) * item_size;
}

GPUPasses *ff_gpu_passes_alloc(AVGPUContext *gpu, GPUScratch *scratch)
{
    GPUPasses *p = av_mallocz(sizeof(*p));

    if (!p)
        return NULL;
    p->gpu     = gpu;
    p->scratch = scratch;
    return p;
}

void ff_gpu_passes_clear(GPUPasses *p)
{
    Buffer *buffers = p->buffers.items;

    for (int i = 0; i < p->buffers.count; i++)
        if (buffers[i].kind == TABLE || buffers[i].kind == STATE)
            av_buffer_unref(&buffers[i].ref);
    p->buffers.count  = 0;
    p->passes.count   = 0;
    p->names.count    = 0;
    p->bindings.count = 0;
    p->words.count    = 0;
    p->error          = 0;
    p->is_ready       = 0;
}

void ff_gpu_passes_free(GPUPasses **passes)
{
    GPUPasses *p = *passes;

    if (!p)
        return;
    ff_gpu_passes_clear(p);
    av_free(p->programs.items);
    av_free(p->buffers.items);
    av_free(p->passes.items);
    av_free(p->names.items);
    av_free(p->bindings.items);
    av_free(p->words.items);
    av_freep(passes);
}

static AVGPUProgram *get_program(GPUPasses *p, const char *kernel, int variant)
{
    Program *program = p->programs.items;
    AVGPUProgram *handle;

    for (int i = 0; i < p->programs.count; i++)
        if (program[i].variant == variant && !strcmp(program[i].kernel, kernel))
            return program[i].handle;

    av_assert0(strlen(kernel) < sizeof(program->kernel));
    ff_gpu_passes_fail(p, av_gpu_program_get(p->gpu, kernel, variant, &handle));
    program = extend(p, &p->programs, 1, sizeof(*program));
    if (!program)
        return NULL;
    av_strlcpy(program->kernel, kernel, sizeof(program->kernel));
    program->variant = variant;
    program->handle  = handle;
    return handle;
}

void ff_gpu_use_kernel(GPUPasses *p, const char *kernel, int variant)
{
    get_program(p, kernel, variant);
}

static Buffer *buffer_of(const GPUPasses *p, int name)
{
    av_assert0(name >= FIRST_DECLARED && name - FIRST_DECLARED < p->buffers.count);
    return (Buffer *)p->buffers.items + (name - FIRST_DECLARED);
}

static int add_buffer(GPUPasses *p, enum BufferKind kind, size_t size)
{
    const int name = FIRST_DECLARED + p->buffers.count;
    Buffer *buffer = extend(p, &p->buffers, 1, sizeof(*buffer));

    if (buffer)
        *buffer = (Buffer){ kind, size, .first_pass = -1, .last_pass = -1, .slot = -1 };
    return name;
}

int ff_gpu_add_table(GPUPasses *p, const void *data, size_t size)
{
    const int name = add_buffer(p, TABLE, size);

    if (!p->error)
        ff_gpu_passes_fail(p, ff_gpu_upload_buffer(p->scratch->memory, p->gpu, data, size,
                                                   &buffer_of(p, name)->ref));
    return name;
}

int ff_gpu_add_scratch(GPUPasses *p, int64_t size)
{
    if (size <= 0)
        ff_gpu_passes_fail(p, AVERROR(EINVAL));
    return add_buffer(p, SCRATCH, size);
}

int ff_gpu_add_state(GPUPasses *p, AVBufferRef **state, size_t size)
{
    const int name = add_buffer(p, STATE, size);

    if (!p->error && (!*state || (*state)->size != size)) {
        av_buffer_unref(state);
        ff_gpu_passes_fail(
            p, ff_gpu_alloc_buffer(p->scratch->memory, p->gpu, AV_GPU_MEMORY_DEVICE, size, state));
    }
    if (!p->error)
        ff_gpu_passes_fail(p, av_buffer_replace(&buffer_of(p, name)->ref, *state));
    return name;
}

int ff_gpu_add_results(GPUPasses *p, size_t size)
{
    av_assert0(!ff_gpu_passes_results_size(p));
    return add_buffer(p, RESULTS, size);
}

static void add_binding(GPUPasses *p, int name)
{
    int *stored = extend(p, &p->names, 1, sizeof(*stored));
    Buffer *buffer;

    if (!extend(p, &p->bindings, 1, sizeof(AVGPUBinding)))
        return;
    *stored = name;
    if (name < FIRST_DECLARED)
        return;
    buffer = buffer_of(p, name);
    if (buffer->first_pass < 0)
        buffer->first_pass = p->passes.count;
    buffer->last_pass = p->passes.count;
}

void ff_gpu_add_pass(GPUPasses *p, const GPUPass *declared)
{
    Pass pass = {
        .program       = get_program(p, declared->kernel, declared->variant),
        .first_binding = p->names.count,
        .first_word    = p->words.count,
        .params_size   = declared->params_size,
        .grid          = declared->grid,
        .work          = declared->work,
    };
    uint32_t *words;
    Pass *stored;

    av_assert0(!p->is_ready && declared->params_size % sizeof(*words) == 0);
    while (declared->buffers[pass.nb_bindings])
        add_binding(p, declared->buffers[pass.nb_bindings++]);
    words  = extend(p, &p->words, pass.params_size / sizeof(*words), sizeof(*words));
    stored = extend(p, &p->passes, 1, sizeof(*stored));
    if (!stored)
        return;
    memcpy(words, declared->params, pass.params_size);
    *stored = pass;
}

int64_t ff_gpu_work_limit(const GPUPasses *p)
{
    return avpriv_gpu_work_limit(p->gpu);
}

static int slot_is_free(const GPUPasses *p, int slot, const Buffer *wanted)
{
    const Buffer *buffers = p->buffers.items;

    for (int i = 0; i < p->buffers.count; i++)
        if (buffers[i].slot == slot && buffers[i].first_pass <= wanted->last_pass &&
            buffers[i].last_pass >= wanted->first_pass)
            return 0;
    return 1;
}

/** @return NULL if all scratch buffers that a pass names have a slot */
static Buffer *largest_without_slot(const GPUPasses *p)
{
    Buffer *buffers = p->buffers.items;
    Buffer *largest = NULL;

    for (int i = 0; i < p->buffers.count; i++) {
        if (buffers[i].kind != SCRATCH || buffers[i].first_pass < 0 || buffers[i].slot >= 0)
            continue;
        if (!largest || buffers[i].size > largest->size)
            largest = &buffers[i];
    }
    return largest;
}

/** Buffers whose lifetimes do not overlap share a slot. The largest comes first, and sizes it. */
static void assign_slots(GPUPasses *p)
{
    Buffer *buffer;

    while (!p->error && (buffer = largest_without_slot(p))) {
        int slot = 0;

        while (!slot_is_free(p, slot, buffer))
            slot++;
        buffer->slot = slot;
        ff_gpu_passes_fail(
            p, ff_gpu_scratch_get(p->scratch, p->gpu, slot, buffer->size, &buffer->ref));
    }
}

int ff_gpu_passes_ready(GPUPasses *p)
{
    if (!p->is_ready)
        assign_slots(p);
    p->is_ready = 1;
    return p->error;
}

int ff_gpu_passes_wait(const GPUPasses *p)
{
    const Program *programs = p->programs.items;
    int ret                 = 0;

    for (int i = 0; i < p->programs.count && ret >= 0; i++)
        ret = av_gpu_program_wait(programs[i].handle);
    return ret;
}

size_t ff_gpu_passes_results_size(const GPUPasses *p)
{
    const Buffer *buffers = p->buffers.items;

    for (int i = 0; i < p->buffers.count; i++)
        if (buffers[i].kind == RESULTS)
            return buffers[i].size;
    return 0;
}

/** Another twin may have had a scratch buffer replaced by a larger one since the last run. */
static int get_scratch(GPUPasses *p)
{
    Buffer *buffers = p->buffers.items;
    int ret         = 0;

    for (int i = 0; i < p->buffers.count && ret >= 0; i++)
        if (buffers[i].slot >= 0)
            ret = ff_gpu_scratch_get(p->scratch, p->gpu, buffers[i].slot, buffers[i].size,
                                     &buffers[i].ref);
    return ret;
}

static AVGPUBinding resolve(const GPUPasses *p, const GPUOperands *operands, int name)
{
    if (name >= FIRST_DECLARED && buffer_of(p, name)->kind == RESULTS)
        return operands->results;
    if (name >= FIRST_DECLARED)
        return (AVGPUBinding){ buffer_of(p, name)->ref };
    if (name >= GPU_OUTPUT(0))
        return (AVGPUBinding){ operands->outputs[name - GPU_OUTPUT(0)] };
    av_assert0(GPU_INPUT(0) - name < operands->nb_inputs);
    return (AVGPUBinding){ operands->inputs[GPU_INPUT(0) - name] };
}

/** Runs are collected into one submission. End that if more work would make it too long. */
static int make_room(GPUPasses *p, int64_t work)
{
    if (!p->open_work || p->open_work + work <= ff_gpu_work_limit(p))
        return 0;
    p->open_work = 0;
    return av_gpu_poll(p->gpu, p->open_fence);
}

static int dispatch(GPUPasses *p, const Pass *pass)
{
    const AVGPUBinding *bindings = (const AVGPUBinding *)p->bindings.items + pass->first_binding;
    const uint32_t *params       = (const uint32_t *)p->words.items + pass->first_word;
    int ret                      = make_room(p, pass->work);

    if (ret >= 0)
        ret = av_gpu_dispatch(pass->program, bindings, pass->nb_bindings, params, pass->params_size,
                              pass->grid.x, pass->grid.y);
    if (ret >= 0 && pass->work) {
        p->open_work += pass->work;
        p->open_fence = av_gpu_buffer_fence(bindings[pass->nb_bindings - 1].buffer);
    }
    return ret;
}

static int dispatch_all(GPUPasses *p, const GPUOperands *operands)
{
    const Pass *passes     = p->passes.items;
    const int *names       = p->names.items;
    AVGPUBinding *bindings = p->bindings.items;
    int ret                = 0;

    for (int i = 0; i < p->names.count; i++)
        bindings[i] = resolve(p, operands, names[i]);
    for (int i = 0; i < p->passes.count && ret >= 0; i++)
        ret = dispatch(p, &passes[i]);
    return ret;
}

int ff_gpu_passes_run(GPUPasses *p, const GPUOperands *operands)
{
    int ret = ff_gpu_passes_ready(p);

    if (ret >= 0)
        ret = get_scratch(p);
    if (ret >= 0)
        ret = dispatch_all(p, operands);
    return ret;
}
