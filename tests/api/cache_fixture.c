/* SPDX-License-Identifier: LGPL-2.1-or-later */

#define _DEFAULT_SOURCE /* NOLINT: for utimensat() */

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "libavutil/mem.h"
#include "cache_fixture.h"
#include "check.h"

GPUBackend backend = { .name = "mock" };
GPUDevice device   = { .backend = &backend, .identity = "driver 1" };
AVGPUKernel kernel = { .name = "kernel", .opencl_source = "source" };
GPUCache cache;
int warnings;

size_t disk_left = SIZE_MAX;
int stuttering, die_when_full, posing;

/* The linker sends these calls here. NOLINTBEGIN */
ssize_t __real_read(int fd, void *data, size_t size), __wrap_read(int fd, void *data, size_t size);
ssize_t __real_write(int fd, const void *data, size_t size);
ssize_t __wrap_write(int fd, const void *data, size_t size);
uid_t __real_geteuid(void), __wrap_geteuid(void);

ssize_t __wrap_read(int fd, void *data, size_t size)
{
    if (stuttering && stuttering++ % 2)
        return errno = EINTR, -1;
    return __real_read(fd, data, stuttering ? FFMIN(size, 7) : size);
}

ssize_t __wrap_write(int fd, const void *data, size_t size)
{
    if (!disk_left && die_when_full)
        raise(SIGKILL);
    if (!disk_left || (stuttering && stuttering++ % 2))
        return errno = disk_left ? EINTR : ENOSPC, -1;
    size = FFMIN3(size, disk_left, stuttering ? 7 : size);
    disk_left -= size;
    return __real_write(fd, data, size);
}

uid_t __wrap_geteuid(void)
{
    return __real_geteuid() + posing;
}
/* NOLINTEND */

static void count_warnings(void *object, int level, const char *format, va_list arguments)
{
    warnings += level <= AV_LOG_WARNING;
}

void begin(const char *dir)
{
    av_free(cache.dir);
    cache    = (GPUCache){ 0 };
    warnings = 0;
    av_log_set_callback(count_warnings);
    CHECK(ff_gpu_cache_init(&cache, &device, dir, NULL) >= 0);
}

void put(int variant)
{
    AVBufferRef *binary = av_buffer_alloc(SIZE);

    CHECK(binary);
    for (int i = 0; i < SIZE; i++)
        binary->data[i] = i + variant;
    ff_gpu_cache_write(&cache, &kernel, variant, binary);
    av_buffer_unref(&binary);
}

int hit(int variant)
{
    AVBufferRef *binary = ff_gpu_cache_read(&cache, &kernel, variant);

    if (!binary)
        return 0;
    CHECK(binary->size == SIZE);
    for (int i = 0; i < SIZE; i++)
        CHECK(binary->data[i] == (uint8_t)(i + variant));
    av_buffer_unref(&binary);
    return 1;
}

char found[PATH_SIZE];

int count(const char *pattern)
{
    glob_t list = { 0 };
    int matches = glob(pattern, 0, NULL, &list) ? 0 : (int)list.gl_pathc;

    if (matches)
        snprintf(found, sizeof(found), "%s", list.gl_pathv[matches - 1]);
    globfree(&list);
    return matches;
}

void make_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(data, 1, size, file) == size && !fclose(file));
}

void set_age(const char *path, int seconds)
{
    const struct timespec then = { time(NULL) - seconds };
    CHECK(!utimensat(AT_FDCWD, path, (struct timespec[]){ then, then }, AT_SYMLINK_NOFOLLOW));
}
