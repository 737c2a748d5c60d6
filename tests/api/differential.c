/* Runs random cases through twins and through their originals, and compares all that comes out.
 * Prints each case's seed, a checksum of the case, and one of its result. Before FFmpeg 9.0 the
 * originals are no reference and do not run; the caller compares those lines with 9.0's.
 * A twin of the families has cases of its own, every other of which reaches it through the switch.
 * usage: differential FIRST-SEED COUNT [TWIN]
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "cases.h"

/** The argument TWIN, or NULL. */
static const char *subject;

/** @param refused NULL to leave the command out; otherwise it receives whether that was refused */
static int run(Graph *g, const Case *c, const char *description, AVFrame *const *inputs,
               int *refused)
{
    int ret;

    g->time_base  = c->time_base;
    g->frame_rate = c->frame_rate;
    ret           = graph_open(g, description, inputs[0]);
    for (int i = 0; i < c->nb_inputs && ret >= 0; i++) {
        if (refused && *c->command && i == c->command_at) {
            const char *target = description == c->twin ? c->target : with_originals(c->target);
            const int answer =
                avfilter_graph_send_command(g->graph, target, c->command, c->argument, NULL, 0, 0);

            *refused = answer < 0 && answer != AVERROR(ENOSYS);
        }
        ret = graph_push(g, inputs[i]);
    }
    return ret < 0 ? ret : graph_push(g, NULL);
}

/** Compare whole rows of packed pixels, so that the unused bits of a format such as rgb0 count. */
static const char *compare_padding(const AVFrame *got, const AVFrame *want)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(got->format);
    const int row_bytes            = av_image_get_linesize(got->format, got->width, 0);

    if (desc->flags & (AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_BITSTREAM) || desc->log2_chroma_w)
        return NULL;
    for (ptrdiff_t y = 0; y < got->height; y++) {
        const uint8_t *got_row  = got->data[0] + y * got->linesize[0];
        const uint8_t *want_row = want->data[0] + y * want->linesize[0];

        if (memcmp(got_row, want_row, row_bytes) != 0)
            return "the unused bits differ";
    }
    return NULL;
}

static const char *compare(const Case *c, const Graph *twin, const Graph *original)
{
    for (int s = 0; s < twin->nb_sinks; s++) {
        const Sink *got = &twin->sinks[s], *want = &original->sinks[s];
        const char *found = compare_sinks(got, want, 0);

        for (int i = 0; !found && i < got->nb_frames; i++) {
            if (!twin->holding && got->inputs_before[i] > want->inputs_before[i])
                found = "a frame came later than the original's";
            else if (c->padding_counts)
                found = compare_padding(got->frames[i], want->frames[i]);
        }
        if (found)
            return found;
    }
    return NULL;
}

static void report(const char *program, unsigned seed, const Case *c, AVFrame *const *inputs,
                   const char *found)
{
    char name[64];
    FILE *file;

    snprintf(name, sizeof(name), "case-%u.raw", seed);
    file = fopen(name, "wb");
    CHECK(file);
    for (int i = 0; i < c->nb_inputs && inputs[i]; i++)
        for (int p = 0; p < av_pix_fmt_count_planes(c->format); p++)
            for (ptrdiff_t y = 0; y < component_height(inputs[i], p); y++)
                fwrite(inputs[i]->data[p] + y * inputs[i]->linesize[p], 1,
                       av_image_get_linesize(c->format, inputs[i]->width, p), file);
    fclose(file);

    fprintf(stderr, "Case %u: %s\n  again:  %s %u 1 %s\n", seed, found, program, seed,
            subject ? subject : "");
    fprintf(
        stderr,
        "  pixels: ffmpeg -f rawvideo -pix_fmt %s -s %dx%d -color_range %s -colorspace %s -i %s "
        "-vf \"%s\" -f framecrc -\n  versus: -cpuflags 0 -filter_threads 1 -vf \"%s\"\n",
        av_get_pix_fmt_name(c->format), c->width, c->height, av_color_range_name(c->range),
        av_color_space_name(c->matrix), name, c->twin, c->original);
    if (*c->command)
        fprintf(stderr, "  before frame %d: %s %s\n", c->command_at, c->command, c->argument);
}

typedef struct Tally {
    unsigned failed, refused, on_device;
} Tally;

static const char *judge(const Case *c, AVFrame *const *inputs, Graph *twin,
                         AVFrame *const *scattered, int *twin_result, int *twin_refused)
{
    static Graph original;
    int result, refused = 0;
    const char *found = NULL;

    use_plain_c(1);
    result = run(&original, c, c->original, inputs, &refused);
    /* A refused command must change nothing. Some leave the original broken. */
    if (refused) {
        graph_close(&original);
        result = run(&original, c, c->original, inputs, NULL);
    }
    /* On the host, vector code splits a steep reduction in two at a slightly lower ratio. */
    use_plain_c(c->may_use_host);
    *twin_result = run(twin, c, twin->switched ? c->original : c->twin, scattered, twin_refused);
    use_plain_c(0);

    if ((*twin_result < 0) != (result < 0))
        found = result >= 0 ? "only the twin fails" : "only the original fails";
    else if (result >= 0 && *twin_refused != refused)
        found = "only one refuses the command";
    else if (result >= 0)
        found = compare(c, twin, &original);
    graph_close(&original);
    return found;
}

/** Tell whether a case needs an option that this FFmpeg's own filters or libswscale lack. */
static int is_too_new(const Case *c)
{
    return (GPU_HOST < 9 && strstr(c->twin, ":scaler")) ||
           (GPU_HOST < 8 && strstr(c->twin, "alpha_mode"));
}

static void try_case(const char *program, unsigned seed, const AVGPUContext *gpu, Tally *tally)
{
    static Graph twin;
    AVFrame *inputs[CASE_MAX_INPUTS] = { NULL }, *scattered[CASE_MAX_INPUTS] = { NULL };
    const int64_t runs    = av_gpu_total(gpu, AV_GPU_TOTAL_RUNS);
    const int64_t on_host = av_gpu_total(gpu, AV_GPU_TOTAL_HOST);
    int result, refused = 0;
    const char *found = NULL;
    Case c;

    case_make(&c, subject, seed);
    case_inputs(&c, inputs);
    for (int i = 0; i < CASE_MAX_INPUTS && inputs[i]; i++) {
        if (case_one_in(&c, 2))
            scattered[i] = scatter_frame(inputs[i], &c.rng);
        else
            scattered[i] = av_frame_clone(inputs[i]);
        CHECK(scattered[i]);
    }

    twin.holding  = case_one_in(&c, 2);
    twin.switched = subject && seed % 2;
    if (GPU_HOST >= 9)
        found = judge(&c, inputs, &twin, scattered, &result, &refused);
    else
        result = run(&twin, &c, c.twin, scattered, &refused);
    if (!found && !c.may_use_host && av_gpu_total(gpu, AV_GPU_TOTAL_HOST) > on_host)
        found = "the host converted it";
    av_log(NULL, AV_LOG_VERBOSE, "%s, %dx%d: %s\n", av_get_pix_fmt_name(c.format), c.width,
           c.height, c.twin);
    if (found)
        report(program, seed, &c, inputs, found);
    printf("%u %04x %08x\n", seed, is_too_new(&c) ? 0 : digest_case(&c) % 0xFFFF + 1,
           result < 0 ? 0 : digest_results(&c, &twin) + refused);
    tally->failed += found != NULL;
    tally->refused += result < 0;
    tally->on_device += av_gpu_total(gpu, AV_GPU_TOTAL_RUNS) > runs;

    graph_close(&twin);
    for (int i = 0; i < CASE_MAX_INPUTS; i++) {
        av_frame_free(&inputs[i]);
        av_frame_free(&scattered[i]);
    }
}

int main(int argc, char **argv)
{
    unsigned first = 0, count = 0;
    Tally tally = { 0 };
    AVGPUContext *gpu;

    if (argc == 3 || argc == 4) {
        first   = strtoul(argv[1], NULL, 10);
        count   = strtoul(argv[2], NULL, 10);
        subject = argv[3];
    }
    if (!count) {
        fprintf(stderr, "usage: %s FIRST-SEED COUNT [TWIN]\n", argv[0]);
        return 2;
    }
    gpu = open_device();
    av_log_set_level(count > 1 ? AV_LOG_FATAL : AV_LOG_VERBOSE);
    for (unsigned i = 0; i < count && tally.failed < 10; i++)
        try_case(argv[0], first + i, gpu, &tally);

    fprintf(stderr, "%s: %u cases, %u ran kernels, %u refused, %u failed\n",
            av_gpu_device_name(gpu), count, tally.on_device, tally.refused, tally.failed);
    av_gpu_unref(&gpu);
    CHECK(!tally.failed);
    CHECK(count < 100 || tally.on_device > count / 5 * 4);
    return 0;
}
