/* The C library's allocator as av_malloc() sees it. Drivers are linked apart, and keep the real
 * one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <errno.h>
#include <stddef.h>

#include "libavfilter/avfilter.h"
#include "faults.h"

_Thread_local int allocations_exempt;

static int refuses(const char *name)
{
    if (allocations_exempt)
        return 0;
    return strikes(FAULT_HOST, name) || strikes(FAULT_FULL, name);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */

int __real_posix_memalign(void **block, size_t alignment, size_t size);
int __wrap_posix_memalign(void **block, size_t alignment, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void __real_free(void *block), __wrap_free(void *block);

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    int ret;

    if (refuses("av_malloc"))
        return ENOMEM;
    ret = __real_posix_memalign(block, alignment, size);
    faults.allocations += !ret;
    return ret;
}

void *__wrap_realloc(void *block, size_t size)
{
    const int is_new = !block;

    if (refuses("av_realloc"))
        return NULL;
    block = __real_realloc(block, size);
    faults.allocations += is_new && block;
    return block;
}

void __wrap_free(void *block)
{
    faults.allocations -= block != NULL;
    __real_free(block);
}

__typeof__(avfilter_graph_alloc_filter) __real_avfilter_graph_alloc_filter,
    __wrap_avfilter_graph_alloc_filter;

/** FFmpeg leaks a filter's options if this fails half way, so here it fails as a whole. */
AVFilterContext *__wrap_avfilter_graph_alloc_filter(AVFilterGraph *graph, const AVFilter *filter,
                                                    const char *name)
{
    AVFilterContext *ctx;

    if (refuses("avfilter_graph_alloc_filter"))
        return NULL;
    allocations_exempt = 1;
    ctx                = __real_avfilter_graph_alloc_filter(graph, filter, name);
    allocations_exempt = 0;
    return ctx;
}

/* NOLINTEND(bugprone-reserved-identifier) */
