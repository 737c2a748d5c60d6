/* What tests need to run a kernel by itself: programs, and words to and from the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_KERNEL_FIXTURE_H
#define TESTS_API_KERNEL_FIXTURE_H

#include "harness.h"

/** Register a kernel, and build one of its variants. */
AVGPUProgram *program_of(AVGPUContext *gpu, const AVGPUKernel *kernel, int variant);

/** @return words to be freed with av_free() */
uint32_t *random_words(AVLFG *rng, size_t count);

/** Make a binding of a whole new device buffer, which holds a copy of the words. */
AVGPUBinding bind_words(AVGPUContext *gpu, const uint32_t *words, size_t count);

/** Wait for a device buffer's first words. @return a copy, to be freed with av_free() */
uint32_t *read_words(AVGPUContext *gpu, AVBufferRef *buffer, size_t count);

void unbind(AVGPUBinding *bindings, int count);

#endif /* TESTS_API_KERNEL_FIXTURE_H */
