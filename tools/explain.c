/* avgpu explain. Only ffmpeg knows which graphs it makes of a command line, so this runs the ffmpeg
 * that lies beside avgpu, with the option -gpu_explain.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libavfilter/version_major.h"
#include "libavutil/avstring.h"
#include "libavutil/avutil.h"
#include "libavutil/mem.h"
#include "avgpu.h"

/* What FFmpeg's --progs-suffix appends to the names of its programs. */
#ifndef FFMPEG_SUFFIX
#define FFMPEG_SUFFIX ""
#endif
#define FFMPEG_NAME "ffmpeg" FFMPEG_SUFFIX

#define HAS_GPU_EXPLAIN (LIBAVFILTER_VERSION_MAJOR >= 12)

extern char **environ;

static int names_ffmpeg(const char *word)
{
    const char *suffix;

    if (!av_strstart(av_basename(word), "ffmpeg", &suffix))
        return 0;
    return !*suffix || !strcmp(suffix, FFMPEG_SUFFIX);
}

static enum Status find_ffmpeg(char *path, size_t size)
{
    char own_path[PATH_MAX] = { 0 };

    if (readlink("/proc/self/exe", own_path, sizeof(own_path) - 1) < 0)
        return complain(STATUS_FAILED, "Cannot find the folder of avgpu: %s.", strerror(errno));
    av_strlcpy(path, av_dirname(own_path), size);
    av_strlcat(path, "/" FFMPEG_NAME, size);
    return STATUS_OK;
}

/** Our -v comes first, so that one in the command wins. @return a list for av_free(), or NULL */
static char **make_arguments(const char *path, char *const *words)
{
    const char *level        = av_log_get_level() >= AV_LOG_VERBOSE ? "verbose" : "warning";
    const char *const ours[] = { path, "-gpu_explain", "-hide_banner", "-v", level };
    size_t nb_words          = 0;
    char **arguments;

    while (words[nb_words])
        nb_words++;
    arguments = av_calloc(FF_ARRAY_ELEMS(ours) + nb_words + 1, sizeof(*arguments));
    if (!arguments)
        return NULL;
    memcpy(arguments, ours, sizeof(ours));
    memcpy(arguments + FF_ARRAY_ELEMS(ours), words, nb_words * sizeof(*words));
    return arguments;
}

/** ffmpeg exits with the low byte of its error code. */
static enum Status wait_for_ffmpeg(pid_t child)
{
    int status;

    if (waitpid(child, &status, 0) < 0)
        return complain(STATUS_FAILED, "Cannot wait for ffmpeg: %s.", strerror(errno));
    if (WIFSIGNALED(status))
        return complain(STATUS_FAILED, "ffmpeg was ended by signal %d.", WTERMSIG(status));
    if (WEXITSTATUS(status) == (uint8_t)AVERROR(ENODEV))
        return complain(STATUS_NO_DEVICE, "The command would fail for want of a device.");
    if (WEXITSTATUS(status))
        return complain(STATUS_FAILED, "ffmpeg has failed on this command, with status %d.",
                        WEXITSTATUS(status));
    return STATUS_OK;
}

static enum Status run_ffmpeg(char *const *words)
{
    char path[PATH_MAX + sizeof(FFMPEG_NAME)];
    const enum Status status = find_ffmpeg(path, sizeof(path));
    char **arguments;
    pid_t child;
    int error;

    if (status != STATUS_OK)
        return status;
    arguments = make_arguments(path, words);
    if (!arguments)
        return complain(STATUS_FAILED, "Out of memory.");
    error = posix_spawn(&child, path, NULL, NULL, arguments, environ);
    av_free(arguments);
    if (error)
        return complain(STATUS_FAILED, "Cannot run %s: %s.", path, strerror(error));
    return wait_for_ffmpeg(child);
}

enum Status command_explain(const Options *options)
{
    char *const *words = options->ffmpeg_words;

    if (words[0] && names_ffmpeg(words[0]))
        words++;
    if (options->json)
        return complain(STATUS_USAGE, "'explain' takes no --json.");
    if (!words[0])
        return complain(STATUS_USAGE, "'explain' needs a command, such as: "
                                      "ffmpeg -gpu_filters all -i in.mp4 -s 640x360 out.mp4");
    if (!words[1] && strchr(words[0], ' '))
        return complain(STATUS_USAGE, "Give the command without quotes around it.");
    if (!HAS_GPU_EXPLAIN)
        return complain(STATUS_FAILED,
                        "'explain' needs FFmpeg 9.0, and this is %s. Run the command with "
                        "-v verbose, which logs where its filters run.",
                        av_version_info());
    if (setenv("AVGPU_CACHE_DIR", options->cache_dir ? options->cache_dir : "", 1))
        return complain(STATUS_FAILED, "Cannot pass the cache's folder on: %s.", strerror(errno));
    return run_ffmpeg(words);
}
