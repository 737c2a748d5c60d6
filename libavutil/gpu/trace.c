/* The timeline of a context's work, in Chrome's trace format.
 *
 * The device has a clock of its own. Work cannot start before it is submitted, so each batch gives
 * a lower bound on the offset between the two clocks; the highest bound is taken. It is short by
 * the least submission latency seen, some microseconds. That needs no extension of either API,
 * but the file can only be written at the end.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/file_open.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "libavutil/time.h"
#include "trace.h"

#define MAX_EVENTS  (1 << 20)
#define MAX_KERNELS 256

/* Each kernel has a track between those of the uploads and the downloads. */
enum Track {
    TRACK_HOST_COPY = 1,
    TRACK_UPLOAD,
    TRACK_FIRST_KERNEL,
    TRACK_DOWNLOAD = TRACK_FIRST_KERNEL + MAX_KERNELS,
    NB_TRACKS,
};

typedef struct Event {
    int64_t start, end; ///< nanoseconds, on the device's clock except for host copies
    int track;
    unsigned number; ///< of the batch on its queue
} Event;

struct GPUTrace {
    AVMutex lock;
    FILE *file;
    Event *events;
    unsigned nb_events, capacity, host_copies;
    int incomplete;
    const char *tracks[NB_TRACKS];
    int64_t origin; ///< on the host's clock
    int64_t offset; ///< from the device's clock to the host's
};

/** Number the path for a process's later contexts, which must not overwrite its first trace. */
static char *unique_path(const char *path)
{
    static AVMutex lock = AV_MUTEX_INITIALIZER;
    static char last_path[1024];
    static int uses;
    int number;

    ff_mutex_lock(&lock);
    if (strcmp(path, last_path) != 0)
        uses = 0;
    uses++;
    number = uses;
    av_strlcpy(last_path, path, sizeof(last_path));
    ff_mutex_unlock(&lock);

    if (number == 1)
        return av_strdup(path);
    return av_asprintf("%s.%d", path, number);
}

static int open_file(GPUTrace *trace, const char *path, void *log)
{
    char *own_path = unique_path(path);
    int ret        = 0;

    if (!own_path)
        return AVERROR(ENOMEM);
    trace->file = avpriv_fopen_utf8(own_path, "w");
    if (!trace->file) {
        ret = AVERROR(errno);
        av_log(log, AV_LOG_ERROR, "Cannot write the trace (AVGPU_TRACE) to %s.\n", own_path);
    }
    av_free(own_path);
    return ret;
}

int ff_gpu_trace_create(GPUTrace **ptrace, const char *path, void *log)
{
    GPUTrace *trace = av_mallocz(sizeof(*trace));
    int ret;

    if (!trace)
        return AVERROR(ENOMEM);
    ret = open_file(trace, path, log);
    if (ret < 0) {
        av_free(trace);
        return ret;
    }
    ff_mutex_init(&trace->lock, NULL);
    trace->origin = av_gettime_relative() * 1000;
    trace->offset = INT64_MIN;
    *ptrace       = trace;
    return 0;
}

static void add_event(GPUTrace *trace, const char *name, Event event)
{
    Event *events = NULL;

    if (trace->nb_events < MAX_EVENTS)
        events = av_fast_realloc(trace->events, &trace->capacity,
                                 (trace->nb_events + 1) * sizeof(*events));
    if (!events) {
        trace->incomplete = 1;
        return;
    }
    trace->events              = events;
    events[trace->nb_events++] = event;
    trace->tracks[event.track] = name;
}

static int find_track(const GPUTrace *trace, enum GPUQueue queue, const char *name)
{
    int track = TRACK_FIRST_KERNEL;

    if (queue == GPU_UPLOAD)
        return TRACK_UPLOAD;
    if (queue == GPU_DOWNLOAD)
        return TRACK_DOWNLOAD;
    while (track < TRACK_DOWNLOAD - 1 && trace->tracks[track] && trace->tracks[track] != name)
        track++;
    return track;
}

void ff_gpu_trace_batch(GPUTrace *trace, const GPUBatch *batch, int64_t submitted)
{
    ff_mutex_lock(&trace->lock);
    for (int i = 0; i < batch->nb_commands; i++) {
        const GPUCommand *command = &batch->commands[i];
        const int track           = find_track(trace, batch->queue, command->name);

        if (!command->end) /* this queue has no timer */
            continue;
        add_event(trace, command->name,
                  (Event){ command->start, command->end, track, batch->serial });
        if (!trace->incomplete)
            trace->offset = FFMAX(trace->offset, submitted * 1000 - command->start);
    }
    ff_mutex_unlock(&trace->lock);
}

void ff_gpu_trace_host_copy(GPUTrace *trace, int64_t start)
{
    const int64_t end = av_gettime_relative();

    ff_mutex_lock(&trace->lock);
    trace->host_copies++;
    add_event(trace, "host copy",
              (Event){ start * 1000, end * 1000, TRACK_HOST_COPY, trace->host_copies });
    ff_mutex_unlock(&trace->lock);
}

/** A kernel is named after its file, so text need not be UTF-8. */
static void write_string(FILE *file, const char *text)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + strlen(text);

    fputc('"', file);
    while (next < end) {
        const uint8_t *start = next;
        int32_t code;

        if (av_utf8_decode(&code, &next, end, 0) < 0) {
            fputs("\\ufffd", file);
            next = start + 1;
        } else if (code < ' ' || code == '"' || code == '\\') {
            fprintf(file, "\\u%04x", (unsigned)code);
        } else {
            fwrite(start, 1, next - start, file);
        }
    }
    fputc('"', file);
}

/** Microseconds, whatever the locale's decimal sign. */
static void write_time(FILE *file, const char *key, int64_t ns)
{
    ns = FFMAX(ns, 0);
    fprintf(file, ",\"%s\":%lld.%03d", key, (long long)(ns / 1000), (int)(ns % 1000));
}

static void write_trace(const GPUTrace *trace, const char *device)
{
    FILE *file           = trace->file;
    int64_t previous_end = 0;

    fputs(
        "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":",
        file);
    write_string(file, device);
    fputs("}}", file);
    for (int track = 0; track < NB_TRACKS; track++) {
        if (!trace->tracks[track])
            continue;
        fprintf(
            file,
            ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":",
            track);
        write_string(file, trace->tracks[track]);
        fputs("}}", file);
    }
    for (const Event *e = trace->events; e < trace->events + trace->nb_events; e++) {
        int64_t start  = e->start;
        int64_t offset = trace->offset;

        if (e->track == TRACK_HOST_COPY) {
            /* A frame's first bands are copied beside the last of the frame before, but events on
             * one track must not overlap. */
            start        = FFMAX(start, previous_end);
            previous_end = e->end;
            offset       = 0;
        }
        fprintf(file, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":", e->track);
        write_string(file, trace->tracks[e->track]);
        write_time(file, "ts", start + offset - trace->origin);
        write_time(file, "dur", e->end - start);
        fprintf(file, ",\"args\":{\"number\":%u}}", e->number);
    }
    fputs("\n]}\n", file);
}

void ff_gpu_trace_free(GPUTrace **ptrace, const GPUDevice *dev)
{
    GPUTrace *trace = *ptrace;
    int failed;

    if (!trace)
        return;
    write_trace(trace, dev->name);
    failed = ferror(trace->file);
    if (fclose(trace->file) || failed)
        av_log(dev->log, AV_LOG_ERROR, "Writing the trace failed: %s.\n",
               av_err2str(AVERROR(errno)));
    else if (trace->incomplete)
        av_log(dev->log, AV_LOG_WARNING, "The trace holds only the first %u events.\n",
               trace->nb_events);
    ff_mutex_destroy(&trace->lock);
    av_free(trace->events);
    av_freep(ptrace);
}
