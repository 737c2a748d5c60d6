/* Reading and amending a kernel's SPIR-V.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "spirv.h"

#define MAGIC        0x07230203
#define HEADER_WORDS 5

#define OP_EXTENSION      10
#define OP_EXECUTION_MODE 16
#define OP_CAPABILITY     17

#define MODE_LOCAL_SIZE   17
#define MODE_ROUNDING_RTE 4462
#define MODE_ROUNDING_RTZ 4463
#define CAPABILITY_RTE    4467

/* An instruction's first word holds its length in words and its opcode. */
#define INSTRUCTION(length, opcode) ((length) << 16 | (opcode))
#define LENGTH(word)                ((word) >> 16)

/**
 * @param length of the whole instruction, in words
 * @return the index of the first OpExecutionMode with a mode, or 0 if there is none
 */
static size_t find_mode(const AVGPUKernel *kernel, uint32_t mode, uint32_t length)
{
    const uint32_t *words = kernel->spirv;
    const size_t nb_words = kernel->spirv_size / 4;

    for (size_t i = HEADER_WORDS; i + length <= nb_words && LENGTH(words[i]); i += LENGTH(words[i]))
        if (words[i] == INSTRUCTION(length, OP_EXECUTION_MODE) && words[i + 2] == mode)
            return i;
    return 0;
}

const uint32_t *ff_gpu_spirv_workgroup_size(const AVGPUKernel *kernel)
{
    size_t index;

    if (!kernel->spirv || kernel->spirv_size % 4 || kernel->spirv_size / 4 < HEADER_WORDS ||
        kernel->spirv[0] != MAGIC)
        return NULL;
    index = find_mode(kernel, MODE_LOCAL_SIZE, 6);
    if (!index)
        return NULL;
    return &kernel->spirv[index + 3];
}

static uint32_t *append(uint32_t *end, const uint32_t *words, size_t count)
{
    memcpy(end, words, count * sizeof(*words));
    return end + count;
}

/** A module has its capabilities first, then its extensions, and its execution modes later. */
static uint32_t *insert_rounding_mode(const AVGPUKernel *kernel, size_t local_size, size_t *size)
{
    static const uint32_t declarations[] = {
        INSTRUCTION(2, OP_CAPABILITY), CAPABILITY_RTE,
        INSTRUCTION(7, OP_EXTENSION),  MKTAG('S', 'P', 'V', '_'),
        MKTAG('K', 'H', 'R', '_'),     MKTAG('f', 'l', 'o', 'a'),
        MKTAG('t', '_', 'c', 'o'),     MKTAG('n', 't', 'r', 'o'),
        MKTAG('l', 's', 0, 0),
    };
    const uint32_t *words      = kernel->spirv;
    const uint32_t entry_point = words[local_size + 1];
    const uint32_t mode[] = { INSTRUCTION(4, OP_EXECUTION_MODE), entry_point, MODE_ROUNDING_RTE,
                              32 };
    size_t extensions     = HEADER_WORDS;
    uint32_t *copy, *end;

    while (words[extensions] == INSTRUCTION(2, OP_CAPABILITY))
        extensions += 2;
    av_assert0(extensions <= local_size);

    *size = kernel->spirv_size + sizeof(declarations) + sizeof(mode);
    copy  = av_malloc(*size);
    if (!copy)
        return NULL;
    end = append(copy, words, extensions);
    end = append(end, declarations, FF_ARRAY_ELEMS(declarations));
    end = append(end, words + extensions, local_size - extensions);
    end = append(end, mode, FF_ARRAY_ELEMS(mode));
    append(end, words + local_size, kernel->spirv_size / 4 - local_size);
    return copy;
}

uint32_t *ff_gpu_spirv_round_to_nearest(const AVGPUKernel *kernel, size_t *size)
{
    const size_t local_size = find_mode(kernel, MODE_LOCAL_SIZE, 6);

    av_assert0(local_size);
    if (find_mode(kernel, MODE_ROUNDING_RTE, 4) || find_mode(kernel, MODE_ROUNDING_RTZ, 4)) {
        *size = kernel->spirv_size;
        return av_memdup(kernel->spirv, kernel->spirv_size);
    }
    return insert_rounding_mode(kernel, local_size, size);
}
