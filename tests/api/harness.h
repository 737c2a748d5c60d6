/* What the test programs share: graphs, made-up frames, and comparing the results.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_HARNESS_H
#define TESTS_API_HARNESS_H

#include <string.h>

#include "libavfilter/avfilter.h"
#include "libavfilter/gpu.h"
#include "libavfilter/gpu/compat.h"
#include "libavutil/gpu.h"
#include "libavutil/lfg.h"
#include "libavutil/pixdesc.h"
#include "check.h"

/** A twin that doubles the frame rate, and whose original is the reference on this host. */
#if GPU_HOST >= 9
#define DOUBLER "bwdif_gpu"
#else
#define DOUBLER "yadif_gpu=send_field"
#endif

#define MAX_SINKS  4
#define MAX_FRAMES 640

typedef struct Sink {
    AVFilterContext *filter;
    AVFrame *frames[MAX_FRAMES];
    int inputs_before[MAX_FRAMES]; ///< how many frames had been pushed when each came out
    int nb_frames;
    int ended;
} Sink;

typedef struct Graph {
    /* Read by graph_open(). */
    AVRational time_base, frame_rate; ///< 1/25 and 25 if the first is zero
    int holding;
    int switched;                      ///< whether the graph gets gpu_filters=all
    const AVBufferRef *decoder_device; ///< NULL, or that on which the source's frames lie

    AVFilterGraph *graph;
    AVFilterContext *source;
    Sink sinks[MAX_SINKS];
    int nb_sinks, nb_pushed;
} Graph;

/** Build a graph with one input for frames like model. No conversions are inserted. */
int graph_open(Graph *g, const char *description, const AVFrame *model);
/** Push a frame, or NULL for the end, and collect what comes out. */
int graph_push(Graph *g, const AVFrame *frame);
int graph_collect(Graph *g);
/** Free the graph and the frames that it gave, and zero g. */
void graph_close(Graph *g);

/** Spell a graph of twins with their originals. The result lasts until the next call. */
const char *with_originals(const char *description);

/** Get the filter of which one is the twin, or NULL. */
const AVFilter *original_of(const AVFilter *filter);

/** List the formats that a filter takes by default. The result lasts until the next call. */
const enum AVPixelFormat *formats_of(const char *name);

/** Call this with 1 while originals run: they are the reference only in plain C. libswscale picks
 * some functions once per process, so an original must scale before any twin does. */
void use_plain_c(int on);
/** Let an original scale in plain C, in a program that runs twins first. */
void scale_first(void);

enum Content {
    NOISE,
    EXTREMES,
    RAMPS,
    FLAT, ///< one muted colour, which every matrix can show
    GREY, ///< noise with no colour
    NB_CONTENTS,
};

AVFrame *make_frame(enum AVPixelFormat format, int w, int h, enum Content content, unsigned seed);
/** Copy a frame to memory with odd, unequal or negative strides, inside a larger picture. */
AVFrame *scatter_frame(const AVFrame *frame, AVLFG *rng);

static inline int is_rgb(const AVFrame *frame)
{
    return (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
}

static inline int has_palette(const AVFrame *frame)
{
    return (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_PAL) != 0;
}

/* Bayer formats and uyyvyy411 count as one component, whose samples are the bytes of a row. */
int component_width(const AVFrame *frame, int c);
int component_height(const AVFrame *frame, int c);
/** Read a component into width * height samples, to be freed with av_free(). */
uint32_t *read_component(const AVFrame *frame, int c);

/** Add all samples, and any palette, to a CRC. */
uint32_t checksum_pixels(uint32_t crc, const AVFrame *f);

/* These return NULL, or a description of the first difference that lasts until the next call. */

#define CHECK_SAME(comparison)                                                                     \
    do {                                                                                           \
        const char *difference_ = (comparison);                                                    \
        if (difference_)                                                                           \
            fprintf(stderr, "%s\n", difference_);                                                  \
        CHECK(!difference_);                                                                       \
    } while (0)

/** Compare as much as got covers. */
const char *compare_pixels(const AVFrame *got, const AVFrame *want, int tolerance);
const char *compare_properties(const AVFrame *got, const AVFrame *want);
/** Compare the links' properties, the number of frames, and each frame. @param tolerance below 0
 * for no pixels */
const char *compare_sinks(const Sink *got, const Sink *want, int tolerance);

/** Open the shared context of the device that AVGPU_DEVICE names, or exit. */
AVGPUContext *open_device(void);

/** Get a frame of undefined content from a context, or exit. */
AVFrame *get_gpu_frame(AVGPUContext *gpu, enum AVGPUMemory memory, enum AVPixelFormat format, int w,
                       int h);

typedef struct Test {
    const char *name;
    void (*run)(void);
} Test;

/** Run the test that the first argument names. */
int run_named_test(const Test *tests, size_t nb_tests, int argc, char **argv);

#endif /* TESTS_API_HARNESS_H */
