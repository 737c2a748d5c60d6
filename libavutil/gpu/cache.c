/* The program cache on disk.
 *
 * An entry is a file named KEY.avgpu that holds SHA-256(KEY, binary) and then the binary. KEY is
 * the SHA-256, in hexadecimal, of all that the binary depends on, the format's version included.
 * So an entry that is damaged, renamed or from another version never matches.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/file_open.h"
#include "libavutil/hash.h"
#include "libavutil/mem.h"
#include "libavutil/random_seed.h"
#include "internal.h"

#define FORMAT          "avgpu program cache 1"
#define DIGEST_SIZE     32
#define KEY_SIZE        (2 * DIGEST_SIZE + 1)
#define SUFFIX          ".avgpu"
#define DRAFT_DIGITS    8
#define HEX_DIGITS      "0123456789abcdef"
#define MAX_BINARY_SIZE (64 << 20)

char *av_gpu_cache_dir(void)
{
    const char *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const char *own = getenv("AVGPU_CACHE_DIR");

    if (own)
        return *own ? av_strdup(own) : NULL;
    if (xdg && *xdg)
        return av_asprintf("%s/avgpu", xdg);
    return home && *home ? av_asprintf("%s/.cache/avgpu", home) : NULL;
}

static void hash_string(struct AVHashContext *hash, const char *text)
{
    av_hash_update(hash, (const uint8_t *)text, strlen(text) + 1);
}

/** @return the entry's path, or NULL if there is no cache */
static char *locate(const AVGPUProgram *program, char key[KEY_SIZE])
{
    const AVGPUKernel *kernel = program->kernel;
    const AVGPUContext *ctx   = program->ctx;
    struct AVHashContext *hash;

    if (!ctx->cache_dir || av_hash_alloc(&hash, "SHA256") < 0)
        return NULL;
    av_hash_init(hash);
    hash_string(hash, FORMAT);
    hash_string(hash, ctx->device->backend->name);
    hash_string(hash, ctx->device->identity);
    av_hash_update(hash, (const uint8_t *)&program->variant, sizeof(program->variant));
    hash_string(hash, kernel->opencl_source ? kernel->opencl_source : "");
    hash_string(hash, kernel->glsl_source ? kernel->glsl_source : "");
    if (kernel->spirv)
        av_hash_update(hash, (const uint8_t *)kernel->spirv, kernel->spirv_size);
    av_hash_final_hex(hash, (uint8_t *)key, KEY_SIZE);
    av_hash_freep(&hash);
    return av_asprintf("%s/%s" SUFFIX, ctx->cache_dir, key);
}

static int checksum(const char *key, const AVBufferRef *binary, uint8_t digest[DIGEST_SIZE])
{
    struct AVHashContext *hash;

    if (av_hash_alloc(&hash, "SHA256") < 0)
        return 0;
    av_hash_init(hash);
    hash_string(hash, key);
    av_hash_update(hash, binary->data, binary->size);
    av_hash_final(hash, digest);
    av_hash_freep(&hash);
    return 1;
}

AVBufferRef *ff_gpu_cache_read(const AVGPUProgram *program)
{
    uint8_t stored[DIGEST_SIZE], actual[DIGEST_SIZE];
    char key[KEY_SIZE], *path = locate(program, key);
    const int fd        = path ? avpriv_open(path, O_RDONLY | O_NONBLOCK) : -1;
    AVBufferRef *binary = NULL;
    struct stat file;

    av_free(path);
    if (fd < 0)
        return NULL;
    if (fstat(fd, &file) || !S_ISREG(file.st_mode) || file.st_size <= DIGEST_SIZE ||
        file.st_size > MAX_BINARY_SIZE || !(binary = av_buffer_alloc(file.st_size - DIGEST_SIZE)) ||
        read(fd, stored, DIGEST_SIZE) != DIGEST_SIZE ||
        read(fd, binary->data, binary->size) != (ssize_t)binary->size ||
        !checksum(key, binary, actual) || memcmp(stored, actual, DIGEST_SIZE) != 0)
        av_buffer_unref(&binary);
    close(fd);
    return binary;
}

/** Create the folders that lead to a file. Whether that worked shows when the file is created. */
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

void ff_gpu_cache_write(const AVGPUProgram *program, const AVBufferRef *binary)
{
    char key[KEY_SIZE], *path = locate(program, key);
    char *draft =
        path ? av_asprintf("%s.%0*x", path, DRAFT_DIGITS, (unsigned)av_get_random_seed()) : NULL;
    uint8_t digest[DIGEST_SIZE];
    int fd, written = 0;

    if (!draft || !checksum(key, binary, digest))
        goto end;
    make_folders(draft);
    if ((fd = avpriv_open(draft, O_WRONLY | O_CREAT | O_EXCL, 0644)) >= 0) {
        written = write(fd, digest, DIGEST_SIZE) == DIGEST_SIZE &&
                  write(fd, binary->data, binary->size) == (ssize_t)binary->size;
        written = !close(fd) && written && !rename(draft, path);
    }
    if (!written)
        av_log(program->ctx, AV_LOG_VERBOSE, "Cannot store %s in the program cache %s: %s.\n",
               program->kernel->name, program->ctx->cache_dir, av_err2str(AVERROR(errno)));
    if (!written && fd >= 0)
        unlink(draft);
end:
    av_free(draft);
    av_free(path);
}

enum FileKind {
    FILE_FOREIGN,
    FILE_ENTRY,
    FILE_DRAFT, ///< being written, or left by a process that died
};

static enum FileKind kind_of(const char *name)
{
    const char *rest;

    if (strspn(name, HEX_DIGITS) != KEY_SIZE - 1 ||
        !av_strstart(name + KEY_SIZE - 1, SUFFIX, &rest))
        return FILE_FOREIGN;
    if (!*rest)
        return FILE_ENTRY;
    if (*rest == '.' && strspn(rest + 1, HEX_DIGITS) == DRAFT_DIGITS && !rest[1 + DRAFT_DIGITS])
        return FILE_DRAFT;
    return FILE_FOREIGN;
}

/** Count or delete our files. Other processes may rename or delete them meanwhile. */
static int sweep(const char *dir, int clear, int64_t *entries, int64_t *bytes)
{
    const struct dirent *item;
    DIR *folder;
    int ret = 0;

    *entries = *bytes = 0;
    if (!dir)
        return AVERROR(EINVAL);
    if (!(folder = opendir(dir)))
        return errno == ENOENT ? 0 : AVERROR(errno);
    for (errno = 0; (item = readdir(folder)); errno = 0) {
        const enum FileKind kind = kind_of(item->d_name);
        struct stat file;
        char *path;

        if (kind == FILE_FOREIGN)
            continue;
        if (!(path = av_asprintf("%s/%s", dir, item->d_name))) {
            ret = AVERROR(ENOMEM);
        } else if (stat(path, &file) || (clear && S_ISREG(file.st_mode) && unlink(path))) {
            ret = errno == ENOENT ? ret : AVERROR(errno);
        } else if (kind == FILE_ENTRY && S_ISREG(file.st_mode)) {
            *entries += 1;
            *bytes += file.st_size;
        }
        av_free(path);
    }
    if (errno)
        ret = AVERROR(errno);
    closedir(folder);
    return ret;
}

int av_gpu_cache_usage(const char *dir, int64_t *entries, int64_t *bytes)
{
    return sweep(dir, 0, entries, bytes);
}

int av_gpu_cache_clear(const char *dir)
{
    int64_t entries, bytes;

    return sweep(dir, 1, &entries, &bytes);
}
