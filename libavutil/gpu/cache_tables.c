/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cache_tables.h"
#include "context.h"

AVBufferRef *avpriv_gpu_read_table(AVGPUContext *ctx, const char *key)
{
    return ff_gpu_cache_read_table(&ctx->cache, key);
}

void avpriv_gpu_write_table(AVGPUContext *ctx, const char *key, const AVBufferRef *table)
{
    ff_gpu_cache_write_table(&ctx->cache, key, table);
}
