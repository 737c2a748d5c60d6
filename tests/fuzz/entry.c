/* The cache's reader. An input is a byte that says what to do, and then bytes to do it with.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include "libavutil/gpu/cache.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/sha.h"
#include "fuzz.h"

#define DIGEST 32
#define LIMIT  4096

/** What an input's first byte can do to the entry. */
enum {
    REPLACE   = 1,
    TRUNCATE  = 2,
    EXTEND    = 4,
    FLIP_BITS = 8,
};

static const GPUBackend backend = { .name = "mock" };
static const AVGPUKernel kernel = { .name = "kernel" };
static GPUDevice device         = { .backend = &backend };
static GPUCache cache;
static glob_t entries;

/** Store a binary. @return its entry, open */
static int store(const uint8_t *data, size_t size)
{
    if (!cache.dir)
        REQUIRE(ff_gpu_cache_init(&cache, &device, "cache", NULL) >= 0);
    ff_gpu_cache_write(&cache, &kernel, 0, &(AVBufferRef){ .data = (uint8_t *)data, .size = size });
    if (!entries.gl_pathc)
        REQUIRE(!glob("cache/*.avgpu", 0, NULL, &entries) && entries.gl_pathc == 1);
    return open(*entries.gl_pathv, O_RDWR);
}

/** Others than the stored entry can be valid: libFuzzer learns checksums from comparisons. */
static int is_valid(const uint8_t *entry, size_t size)
{
    struct AVSHA *sha;
    uint8_t digest[DIGEST];

    if (size <= DIGEST)
        return 0;
    sha = av_sha_alloc();
    REQUIRE(sha && !av_sha_init(sha, 256));
    av_sha_update(sha, (const uint8_t *)strchr(*entries.gl_pathv, '/') + 1, CACHE_KEY_DIGITS);
    av_sha_update(sha, (const uint8_t *)"", 1);
    av_sha_update(sha, entry + DIGEST, size - DIGEST);
    av_sha_final(sha, digest);
    av_free(sha);
    return !memcmp(digest, entry, DIGEST);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t length = DIGEST + size - 1;
    uint8_t entry[DIGEST + LIMIT];
    AVBufferRef *found;
    int fd;

    if (size < 4 || size > LIMIT)
        return 0;
    fd = store(data + 1, size - 1);
    REQUIRE(fd >= 0 && read(fd, entry, sizeof(entry)) == length);
    REQUIRE(is_valid(entry, length) && !memcmp(entry + DIGEST, data + 1, size - 1));
    if (*data & REPLACE) {
        length = size - 1;
        memcpy(entry, data + 1, length);
    }
    if (*data & TRUNCATE)
        length = AV_RL16(data + 1) % length;
    if (*data & EXTEND)
        entry[length++] = data[3];
    for (size_t i = 1; *data & FLIP_BITS && length && i + 3 <= size; i += 3)
        entry[AV_RL16(data + i) % length] ^= data[i + 2];
    REQUIRE(!lseek(fd, 0, SEEK_SET) && write(fd, entry, length) == length &&
            !ftruncate(fd, length) && !close(fd));

    found = ff_gpu_cache_read(&cache, &kernel, 0);
    REQUIRE(!found == !is_valid(entry, length));
    REQUIRE(!found ||
            (found->size == length - DIGEST && !memcmp(found->data, entry + DIGEST, found->size)));
    av_buffer_unref(&found);
    unlink(*entries.gl_pathv); /* replacing a file waits for the disk */
    return 0;
}
