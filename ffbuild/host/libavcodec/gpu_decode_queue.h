/* Included in FFmpeg's libavcodec/vulkan_decode.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdatomic.h>

/**
 * FFmpeg spreads the frames of one video session over all decoding queues, and on NVIDIA's GPUs
 * with many decoders a submission then never completes. So each stream gets one queue, in turn.
 */
static void gpu_keep_to_one_queue(FFVkExecPool *pool)
{
    static atomic_uint nb_streams;
    const unsigned turn           = atomic_fetch_add(&nb_streams, 1);
    const FFVkExecContext *chosen = &pool->contexts[turn % pool->pool_size];

    for (int i = 0; i < pool->pool_size; i++) {
        pool->contexts[i].queue = chosen->queue;
        pool->contexts[i].qi    = chosen->qi;
    }
}
