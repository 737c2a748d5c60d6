/* The program cache's folder: where it is, whether to trust it, and keeping it small.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _DEFAULT_SOURCE /* NOLINT: for openat() and its relatives */

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "cache_folder.h"
#include "settings.h"

#define DEFAULT_LIMIT (256 << 20)
#define DRAFT_SECONDS 600
#define HEX_DIGITS    "0123456789abcdef"
#define FOLDER_FLAGS  (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

char *av_gpu_cache_dir(void)
{
    const char *own  = getenv("AVGPU_CACHE_DIR");
    const char *xdg  = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");

    if (own)
        return *own ? av_strdup(own) : NULL;
    /* The XDG specification calls a relative path invalid. With one, compiled code would be loaded
     * from whatever folder the process runs in. */
    if (xdg && *xdg == '/')
        return av_asprintf("%s/avgpu", xdg);
    if (home && *home)
        return av_asprintf("%s/.cache/avgpu", home);
    return NULL;
}

int ff_gpu_cache_init(GPUCache *cache, const GPUDevice *dev, const char *dir, void *log)
{
    const char *size = getenv("AVGPU_CACHE_SIZE");

    cache->device = dev;
    cache->limit  = ff_gpu_parse_size("AVGPU_CACHE_SIZE", size, DEFAULT_LIMIT, log);
    if (cache->limit < 0)
        return (int)cache->limit;
    if (!dir)
        cache->dir = av_gpu_cache_dir();
    else if (*dir)
        cache->dir = av_strdup(dir);
    return 0;
}

const char *ff_gpu_cache_distrust(const struct stat *file)
{
    if (file->st_uid != 0 && file->st_uid != geteuid())
        return "it belongs to another user";
    if (file->st_mode & (S_IWGRP | S_IWOTH))
        return "other users can write to it (see chmod go-w)";
    return NULL;
}

/** Create a folder and those that lead to it. Whether that worked shows when it is opened. */
static void make_folders(const char *dir)
{
    char *path = av_asprintf("%s/", dir);

    if (!path)
        return;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    av_free(path);
}

int ff_gpu_cache_open_folder(GPUCache *cache, int create)
{
    const char *reason = "its owner is unknown";
    struct stat info;
    int folder;

    if (create)
        make_folders(cache->dir);
    folder = open(cache->dir, FOLDER_FLAGS);
    if (folder < 0)
        return AVERROR(errno);
    if (!fstat(folder, &info))
        reason = ff_gpu_cache_distrust(&info);
    if (!reason)
        return folder;
    if (!atomic_exchange(&cache->warned, 1))
        av_log(cache->device->log, AV_LOG_WARNING, "Not using the program cache %s: %s.\n",
               cache->dir, reason);
    close(folder);
    return AVERROR(EPERM);
}

enum FileKind {
    FILE_FOREIGN,
    FILE_ENTRY,
    FILE_DRAFT, ///< being written, or left by a process that died
};

static enum FileKind kind_of(const char *name)
{
    const char *rest;

    if (strspn(name, HEX_DIGITS) != CACHE_KEY_DIGITS ||
        !av_strstart(name + CACHE_KEY_DIGITS, CACHE_SUFFIX, &rest))
        return FILE_FOREIGN;
    if (!*rest)
        return FILE_ENTRY;
    if (*rest == '.' && strspn(rest + 1, HEX_DIGITS) == CACHE_DRAFT_DIGITS &&
        !rest[1 + CACHE_DRAFT_DIGITS])
        return FILE_DRAFT;
    return FILE_FOREIGN;
}

typedef struct File {
    char name[CACHE_KEY_DIGITS + sizeof(CACHE_SUFFIX) + 1 + CACHE_DRAFT_DIGITS];
    enum FileKind kind;
    int64_t size;
    struct timespec used;
} File;

typedef struct Listing {
    DIR *folder;
    File *files;
    int nb_files;
    int64_t entries, bytes;
} Listing;

/** Other processes may rename or delete the file meanwhile. */
static int add_file(Listing *list, const char *name)
{
    File file = { .kind = kind_of(name) };
    struct stat info;

    if (file.kind == FILE_FOREIGN)
        return 0;
    if (fstatat(dirfd(list->folder), name, &info, AT_SYMLINK_NOFOLLOW))
        return errno == ENOENT ? 0 : AVERROR(errno);
    if (!S_ISREG(info.st_mode))
        return 0;

    av_strlcpy(file.name, name, sizeof(file.name));
    file.size = info.st_size;
    file.used = info.st_mtim;
    if (!av_dynarray2_add((void **)&list->files, &list->nb_files, sizeof(file),
                          (const uint8_t *)&file))
        return AVERROR(ENOMEM);
    if (file.kind == FILE_ENTRY) {
        list->entries++;
        list->bytes = av_sat_add64(list->bytes, file.size);
    }
    return 0;
}

/** List our files. Call free_listing() whatever the result. */
static int list_files(Listing *list, int parent, const char *dir)
{
    int folder;

    *list = (Listing){ 0 };
    if (!dir)
        return AVERROR(EINVAL);
    folder = openat(parent, dir, FOLDER_FLAGS);
    if (folder < 0)
        return errno == ENOENT ? 0 : AVERROR(errno);
    list->folder = fdopendir(folder);
    if (!list->folder) {
        close(folder);
        return AVERROR(ENOMEM);
    }
    for (;;) {
        const struct dirent *item;
        int ret;

        errno = 0; /* which it stays at the end of the folder */
        item  = readdir(list->folder);
        if (!item)
            return AVERROR(errno);
        ret = add_file(list, item->d_name);
        if (ret < 0)
            return ret;
    }
}

static void free_listing(Listing *list)
{
    if (list->folder)
        closedir(list->folder);
    av_free(list->files);
}

static int delete_file(const Listing *list, const File *file)
{
    if (unlinkat(dirfd(list->folder), file->name, 0) && errno != ENOENT)
        return AVERROR(errno);
    return 0;
}

static int by_last_use(const void *a, const void *b)
{
    const struct timespec *x = &((const File *)a)->used;
    const struct timespec *y = &((const File *)b)->used;

    if (x->tv_sec != y->tv_sec)
        return FFDIFFSIGN(x->tv_sec, y->tv_sec);
    return FFDIFFSIGN(x->tv_nsec, y->tv_nsec);
}

void ff_gpu_cache_trim(const GPUCache *cache, int folder, const char *spared)
{
    const time_t now = time(NULL);
    Listing list;

    if (list_files(&list, folder, ".") >= 0 && list.files) {
        qsort(list.files, list.nb_files, sizeof(*list.files), by_last_use);
        for (const File *file = list.files; file < list.files + list.nb_files; file++) {
            if (file->kind == FILE_DRAFT) {
                if (file->used.tv_sec < now - DRAFT_SECONDS)
                    delete_file(&list, file);
            } else if (list.bytes > cache->limit && strcmp(file->name, spared) != 0 &&
                       delete_file(&list, file) >= 0) {
                list.bytes -= file->size;
                av_log(cache->device->log, AV_LOG_VERBOSE,
                       "Deleted %s to keep within AVGPU_CACHE_SIZE.\n", file->name);
            }
        }
    }
    free_listing(&list);
}

int av_gpu_cache_usage(const char *dir, int64_t *entries, int64_t *bytes)
{
    Listing list;
    const int ret = list_files(&list, AT_FDCWD, dir);

    *entries = list.entries;
    *bytes   = list.bytes;
    free_listing(&list);
    return ret;
}

int av_gpu_cache_clear(const char *dir)
{
    Listing list;
    int ret = list_files(&list, AT_FDCWD, dir);

    for (int i = 0; i < list.nb_files; i++) {
        const int result = delete_file(&list, &list.files[i]);
        ret              = FFMIN(ret, result);
    }
    free_listing(&list);
    return ret;
}
