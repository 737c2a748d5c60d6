/* Random cases for the differential test.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_CASES_H
#define TESTS_API_CASES_H

#include "harness.h"

#define CASE_MAX_INPUTS 6

/** Seeds from this one on stand for conversions among all of scale's formats, in FFmpeg 9.0. */
#define CASE_FIRST_CONVERSION 1000000

typedef struct Case {
    AVLFG rng;
    char twin[4096];     ///< the graph under test
    char original[4096]; ///< a graph of CPU filters that gives the right result
    enum AVPixelFormat format;
    int width, height;
    enum AVColorRange range;
    enum AVColorSpace matrix;
    enum Content content;
    AVRational time_base, frame_rate;

    int nb_inputs;
    int varying_size;   ///< the later frames have another size
    int timed;          ///< every frame has a timestamp
    int padding_counts; ///< the unused bytes of RGB are compared too
    int may_use_host;   ///< the manual lets scale_gpu leave this case to libswscale
    int command_at;     ///< the command comes before this input
    const char *target; ///< the twin that gets it, or "all"
    char command[16], argument[512];
} Case;

unsigned case_below(Case *c, unsigned limit);
int case_between(Case *c, int least, int most);
int case_one_in(Case *c, unsigned n);
/** Choose among the words of a list that is separated by spaces. */
const char *case_word(Case *c, const char *list);
/** Choose a format from a list that ends with AV_PIX_FMT_NONE. */
enum AVPixelFormat case_format_among(Case *c, const enum AVPixelFormat *taken);
/** Choose a format that a twin takes. */
enum AVPixelFormat case_format(Case *c, const char *twin);
/** Choose a size: mostly small, often tiny, sometimes wider than several workgroups. */
int case_size(Case *c, int least);
/** Add to the graph under test, and, with originals for twins, to the other. */
void case_add(Case *c, const char *format, ...) av_printf_format(2, 3);

/** Sometimes give the last filter the option enable. */
void case_add_timeline(Case *c);
/** Sometimes add a command: one of some words of the form name=value. */
void case_maybe_command(Case *c, const char *words);

/* Each of these appends a filter that works on frames of the case's format and size. */
void case_add_deinterlacer(Case *c, const char *twin);
void case_add_convolution(Case *c);

/* Each of these makes a whole case. */
void case_neighbourhood(Case *c);
void case_geometry(Case *c);
void case_overlay(Case *c);
void case_graph(Case *c);
void case_scale(Case *c);
void case_scale_size(Case *c);
void case_scale_colour(Case *c);
void case_scale_any(Case *c);
void case_text(Case *c, const char *twin);

void case_noise(Case *c, const char *twin);

/** Make a whole case for one twin of the families, which is named with its suffix. */
void case_of_twin(Case *c, const char *twin);
void case_colour(Case *c, const char *twin);
void case_layout(Case *c, const char *twin);
void case_decimate(Case *c, const char *twin);
void case_fieldmatch(Case *c, const char *twin);

/** Make the case that a seed stands for. @param twin as for case_of_twin(), or NULL for the rest */
void case_make(Case *c, const char *twin, unsigned seed);
/** Make its input frames. At least one is made, as a model. */
void case_inputs(Case *c, AVFrame *frames[CASE_MAX_INPUTS]);

uint32_t digest_text(uint32_t crc, const char *text);
/** Tells a case from the one that the same seed gives on a host with other formats. */
uint32_t digest_case(const Case *c);
/** Of the pixels and properties of all that has come out. */
uint32_t digest_results(const Case *c, const Graph *g);

#endif /* TESTS_API_CASES_H */
