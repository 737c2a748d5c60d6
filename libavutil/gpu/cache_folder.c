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
#include "cache.h"

#define DEFAULT_LIMIT (256 << 20)
#define DRAFT_SECONDS 600
#define HEX_DIGITS    "0123456789abcdef"
#define FOLDER_FLAGS  (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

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

/** Not av_strtod(), to which 1MB is eight million. @return below 0 if text is not a size */
static int64_t parse_size(const char *text)
{
    static const char units[] = "KMG";
    char *end;
    const int64_t count = strtoll(text, &end, 10);
    const char *unit    = *end ? strchr(units, av_toupper(*end)) : NULL;
    const int shift     = unit ? 10 * (int)(unit - units + 1) : 0;

    if (!av_isdigit(*text) || end[unit != NULL] || count >= INT64_MAX >> shift)
        return -1;
    return count << shift;
}

int ff_gpu_cache_init(AVGPUContext *ctx, const char *dir, void *log)
{
    const char *size = getenv("AVGPU_CACHE_SIZE");

    if ((ctx->cache_limit = size && *size ? parse_size(size) : DEFAULT_LIMIT) < 0) {
        av_log(log, AV_LOG_ERROR,
               "AVGPU_CACHE_SIZE must be a number of bytes, perhaps followed by K, M or G, not "
               "'%s'.\n",
               size);
        return AVERROR(EINVAL);
    }
    ctx->cache_dir = !dir ? av_gpu_cache_dir() : *dir ? av_strdup(dir) : NULL;
    return 0;
}

const char *ff_gpu_cache_distrust(const struct stat *file)
{
    if (file->st_uid != 0 && file->st_uid != geteuid())
        return "it belongs to another user";
    return file->st_mode & (S_IWGRP | S_IWOTH) ? "other users can write to it (see chmod go-w)"
                                               : NULL;
}

/** Create a folder and those that lead to it. Whether that worked shows when it is opened. */
static void make_folders(const char *dir)
{
    char *path = av_asprintf("%s/", dir);

    for (char *slash = path; slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    av_free(path);
}

int ff_gpu_cache_open_folder(AVGPUContext *ctx, int create)
{
    const char *reason;
    struct stat info;
    int folder;

    if (create)
        make_folders(ctx->cache_dir);
    if ((folder = open(ctx->cache_dir, FOLDER_FLAGS)) < 0)
        return AVERROR(errno);
    if (!(reason = fstat(folder, &info) ? "its owner is unknown" : ff_gpu_cache_distrust(&info)))
        return folder;
    if (!atomic_exchange(&ctx->cache_distrusted, 1))
        av_log(ctx, AV_LOG_WARNING, "Not using the program cache %s: %s.\n", ctx->cache_dir,
               reason);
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

/** List our files. Other processes may rename or delete them meanwhile. */
static int list_files(Listing *list, int parent, const char *dir)
{
    const int folder = openat(parent, dir, FOLDER_FLAGS);
    const struct dirent *item;

    *list = (Listing){ 0 };
    if (folder < 0)
        return errno == ENOENT ? 0 : AVERROR(errno);
    if (!(list->folder = fdopendir(folder))) {
        close(folder);
        return AVERROR(ENOMEM);
    }
    for (errno = 0; (item = readdir(list->folder)); errno = 0) {
        File file = { .kind = kind_of(item->d_name) };
        struct stat info;

        if (file.kind == FILE_FOREIGN)
            continue;
        if (fstatat(folder, item->d_name, &info, AT_SYMLINK_NOFOLLOW)) {
            if (errno != ENOENT)
                break;
        } else if (S_ISREG(info.st_mode)) {
            av_strlcpy(file.name, item->d_name, sizeof(file.name));
            file.size = info.st_size;
            file.used = info.st_mtim;
            if (!av_dynarray2_add((void **)&list->files, &list->nb_files, sizeof(file),
                                  (const uint8_t *)&file))
                return AVERROR(ENOMEM);
            list->entries += file.kind == FILE_ENTRY;
            list->bytes = av_sat_add64(list->bytes, file.kind == FILE_ENTRY ? file.size : 0);
        }
    }
    return AVERROR(errno);
}

static void free_listing(Listing *list)
{
    if (list->folder)
        closedir(list->folder);
    av_free(list->files);
}

static int delete_file(const Listing *list, const File *file)
{
    return unlinkat(dirfd(list->folder), file->name, 0) && errno != ENOENT ? AVERROR(errno) : 0;
}

static int by_last_use(const void *a, const void *b)
{
    const struct timespec *x = &((const File *)a)->used, *y = &((const File *)b)->used;

    return x->tv_sec != y->tv_sec ? FFDIFFSIGN(x->tv_sec, y->tv_sec)
                                  : FFDIFFSIGN(x->tv_nsec, y->tv_nsec);
}

void ff_gpu_cache_trim(AVGPUContext *ctx, int folder, const char *spared)
{
    const time_t now = time(NULL);
    Listing list;

    if (list_files(&list, folder, ".") >= 0 && list.files) {
        qsort(list.files, list.nb_files, sizeof(*list.files), by_last_use);
        for (const File *file = list.files; file < list.files + list.nb_files; file++) {
            if (file->kind == FILE_DRAFT) {
                if (file->used.tv_sec < now - DRAFT_SECONDS)
                    delete_file(&list, file);
            } else if (list.bytes > ctx->cache_limit && strcmp(file->name, spared) != 0 &&
                       delete_file(&list, file) >= 0) {
                list.bytes -= file->size;
                av_log(ctx, AV_LOG_VERBOSE, "Deleted %s to keep within AVGPU_CACHE_SIZE.\n",
                       file->name);
            }
        }
    }
    free_listing(&list);
}

int av_gpu_cache_usage(const char *dir, int64_t *entries, int64_t *bytes)
{
    Listing list  = { 0 };
    const int ret = dir ? list_files(&list, AT_FDCWD, dir) : AVERROR(EINVAL);

    *entries = list.entries;
    *bytes   = list.bytes;
    free_listing(&list);
    return ret;
}

int av_gpu_cache_clear(const char *dir)
{
    Listing list = { 0 };
    int ret      = dir ? list_files(&list, AT_FDCWD, dir) : AVERROR(EINVAL);

    for (int i = 0; i < list.nb_files; i++) {
        const int result = delete_file(&list, &list.files[i]);
        ret              = FFMIN(ret, result);
    }
    free_listing(&list);
    return ret;
}
