/* The program cache's entries.
 *
 * An entry is a file named KEY.avgpu that holds SHA-256(KEY, binary) and then the binary. KEY is
 * the SHA-256, in hexadecimal, of all that the binary depends on, the format's version included.
 * The binary is a program, or a table that takes long to compute.
 * So an entry that is damaged, renamed or from another version never matches. Its time of
 * modification is that of its last use.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _DEFAULT_SOURCE /* NOLINT: for openat() and its relatives */

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/hash.h"
#include "libavutil/random_seed.h"
#include "cache.h"

#define FORMAT         "avgpu program cache 1"
#define TABLE_FORMAT   "avgpu table cache 1"
#define DIGEST_SIZE    (CACHE_KEY_DIGITS / 2)
#define NAME_SIZE      (CACHE_KEY_DIGITS + sizeof(CACHE_SUFFIX))
#define MAX_ENTRY_SIZE (64 << 20)

static void hash_string(struct AVHashContext *hash, const char *text)
{
    av_hash_update(hash, (const uint8_t *)text, strlen(text) + 1);
}

/** @return NULL if there is no cache */
static struct AVHashContext *start_name(const GPUCache *cache, const char *format)
{
    struct AVHashContext *hash;

    if (!cache->dir || av_hash_alloc(&hash, "SHA256") < 0)
        return NULL;
    av_hash_init(hash);
    hash_string(hash, format);
    return hash;
}

static void finish_name(struct AVHashContext *hash, char name[NAME_SIZE])
{
    av_hash_final_hex(hash, (uint8_t *)name, NAME_SIZE);
    av_hash_freep(&hash);
    av_strlcat(name, CACHE_SUFFIX, NAME_SIZE);
}

/** @return 0 if there is no cache */
static int name_table(const GPUCache *cache, const char *key, char name[NAME_SIZE])
{
    struct AVHashContext *hash = start_name(cache, TABLE_FORMAT);

    if (!hash)
        return 0;
    hash_string(hash, key);
    finish_name(hash, name);
    return 1;
}

/** @return 0 if there is no cache */
static int name_program(const GPUCache *cache, const AVGPUKernel *kernel, int variant,
                        char name[NAME_SIZE])
{
    struct AVHashContext *hash = start_name(cache, FORMAT);

    if (!hash)
        return 0;
    hash_string(hash, cache->device->backend->name);
    hash_string(hash, cache->device->identity);
    av_hash_update(hash, (const uint8_t *)&variant, sizeof(variant));
    hash_string(hash, kernel->opencl_source ? kernel->opencl_source : "");
    hash_string(hash, kernel->glsl_source ? kernel->glsl_source : "");
    if (kernel->spirv)
        av_hash_update(hash, (const uint8_t *)kernel->spirv, kernel->spirv_size);
    if (kernel->nb_bindings) {
        av_hash_update(hash, (const uint8_t *)&kernel->nb_bindings, sizeof(kernel->nb_bindings));
        av_hash_update(hash, (const uint8_t *)&kernel->params_size, sizeof(kernel->params_size));
    }
    finish_name(hash, name);
    return 1;
}

static int checksum(const char *name, const AVBufferRef *binary, uint8_t digest[DIGEST_SIZE])
{
    char key[CACHE_KEY_DIGITS + 1];
    struct AVHashContext *hash;

    if (av_hash_alloc(&hash, "SHA256") < 0)
        return 0;
    av_strlcpy(key, name, sizeof(key));
    av_hash_init(hash);
    hash_string(hash, key);
    av_hash_update(hash, binary->data, binary->size);
    av_hash_final(hash, digest);
    av_hash_freep(&hash);
    return 1;
}

/** Read or write all of data, in however many pieces the system takes it. */
static int transfer(int fd, uint8_t *data, size_t size, int writing)
{
    while (size) {
        const ssize_t done = writing ? write(fd, data, size) : read(fd, data, size);

        if (done > 0) {
            data += done;
            size -= done;
        } else if (!done) {
            return AVERROR(EIO);
        } else if (errno != EINTR) {
            return AVERROR(errno);
        }
    }
    return 0;
}

/** @return the size of the binary in an entry's file, or 0 if the file cannot be one */
static size_t binary_size(int fd)
{
    struct stat file;

    if (fstat(fd, &file) || !S_ISREG(file.st_mode) || ff_gpu_cache_distrust(&file))
        return 0;
    if (file.st_size <= DIGEST_SIZE || file.st_size > MAX_ENTRY_SIZE)
        return 0;
    return file.st_size - DIGEST_SIZE;
}

/** @return whether the binary was read, and matches its checksum */
static int read_entry(int fd, const char *name, AVBufferRef *binary)
{
    uint8_t stored[DIGEST_SIZE], actual[DIGEST_SIZE];

    if (transfer(fd, stored, DIGEST_SIZE, 0) < 0)
        return 0;
    if (transfer(fd, binary->data, binary->size, 0) < 0)
        return 0;
    if (!checksum(name, binary, actual))
        return 0;
    return !memcmp(stored, actual, DIGEST_SIZE);
}

static AVBufferRef *load(int folder, const char *name)
{
    /* Opening a FIFO would wait for a writer. */
    const int fd        = openat(folder, name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    AVBufferRef *binary = NULL;
    size_t size;

    if (fd < 0)
        return NULL;
    size = binary_size(fd);
    if (size)
        binary = av_buffer_alloc(size);
    if (binary && read_entry(fd, name, binary))
        futimens(fd, NULL); /* fails in a read-only copy, where nothing is deleted either */
    else
        av_buffer_unref(&binary);
    close(fd);
    return binary;
}

static AVBufferRef *open_and_load(GPUCache *cache, const char *name)
{
    const int folder = ff_gpu_cache_open_folder(cache, 0);
    AVBufferRef *binary;

    if (folder < 0)
        return NULL;
    binary = load(folder, name);
    close(folder);
    return binary;
}

AVBufferRef *ff_gpu_cache_read(GPUCache *cache, const AVGPUKernel *kernel, int variant)
{
    char name[NAME_SIZE];

    if (!name_program(cache, kernel, variant, name))
        return NULL;
    return open_and_load(cache, name);
}

AVBufferRef *ff_gpu_cache_read_table(GPUCache *cache, const char *key)
{
    char name[NAME_SIZE];

    if (!name_table(cache, key, name))
        return NULL;
    return open_and_load(cache, name);
}

static int is_too_large(const GPUCache *cache, size_t size)
{
    struct rlimit limit;

    if (size > FFMIN(MAX_ENTRY_SIZE, cache->limit))
        return 1;
    /* Writing past the process's limit would raise SIGXFSZ, which kills it. */
    return !getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur;
}

/** Needs no fsync(): what a power cut leaves of an entry fails its checksum. */
static int store(int folder, const char *name, const AVBufferRef *binary)
{
    char draft[NAME_SIZE + 1 + CACHE_DRAFT_DIGITS];
    uint8_t digest[DIGEST_SIZE];
    int fd, ret;

    if (!checksum(name, binary, digest))
        return AVERROR(ENOMEM);
    snprintf(draft, sizeof(draft), "%s.%0*x", name, CACHE_DRAFT_DIGITS,
             (unsigned)av_get_random_seed());
    /* The folder's mode alone keeps entries private, so that a copy can serve other users. */
    fd = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (fd < 0)
        return AVERROR(errno);
    ret = transfer(fd, digest, DIGEST_SIZE, 1);
    if (ret >= 0)
        ret = transfer(fd, binary->data, binary->size, 1);
    if (close(fd) && ret >= 0)
        ret = AVERROR(errno);
    unlinkat(folder, name, AT_REMOVEDIR); /* renaming replaces anything but a folder */
    if (ret >= 0 && renameat(folder, draft, folder, name))
        ret = AVERROR(errno);
    if (ret < 0)
        unlinkat(folder, draft, 0);
    return ret;
}

static int store_and_trim(GPUCache *cache, const char *name, const AVBufferRef *binary)
{
    const int folder = ff_gpu_cache_open_folder(cache, 1);
    int ret          = AVERROR(EFBIG);

    if (folder < 0)
        return folder;
    if (!is_too_large(cache, DIGEST_SIZE + binary->size))
        ret = store(folder, name, binary);
    ff_gpu_cache_trim(cache, folder, ret < 0 ? "" : name);
    close(folder);
    return ret;
}

/** @param title of the entry, for the log */
static void store_or_log(GPUCache *cache, const char *name, const char *title,
                         const AVBufferRef *binary)
{
    const int ret = store_and_trim(cache, name, binary);

    if (ret < 0)
        av_log(cache->device->log, AV_LOG_VERBOSE, "Cannot store %s in the program cache %s: %s.\n",
               title, cache->dir, av_err2str(ret));
}

void ff_gpu_cache_write(GPUCache *cache, const AVGPUKernel *kernel, int variant,
                        const AVBufferRef *binary)
{
    char name[NAME_SIZE];

    if (name_program(cache, kernel, variant, name))
        store_or_log(cache, name, kernel->name, binary);
}

void ff_gpu_cache_write_table(GPUCache *cache, const char *key, const AVBufferRef *table)
{
    char name[NAME_SIZE];

    if (name_table(cache, key, name))
        store_or_log(cache, name, "a table", table);
}
