/* What ffmpeg -gpu_explain does in place of the job. Included in FFmpeg's fftools/ffmpeg.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_explain.h"

/** How often to look whether all graphs have ended, in microseconds. */
#define GPU_EXPLAIN_PERIOD 5000

/** Call this first: -report and -progress open their files while the options are still being read.
 */
static void gpu_look_for_explain(int argc, char **argv)
{
    if (locate_option(argc, argv, options, "gpu_explain"))
        avpriv_gpu_start_dry_run();
}

static int gpu_configure_graphs(Scheduler *sch)
{
    int64_t position;
    int ret;

    gpu_close_outputs(sch);
    ret = sch_start(sch);
    if (ret < 0)
        return ret;
    while (gpu_graphs_are_running(sch) && !received_nb_signals) {
        const int has_failed = sch_wait(sch, GPU_EXPLAIN_PERIOD, &position);

        if (has_failed)
            break;
    }
    ret = sch_stop(sch, NULL);
    if (received_nb_signals)
        return AVERROR(EINTR);
    return ret;
}

static void gpu_print_destination(const OutputFilter *ofilter)
{
    for (OutputStream *ost = ost_iter(NULL); ost; ost = ost_iter(ost)) {
        if (ost->filter == ofilter) {
            printf("stream %d of %s", ost->index, ost->file->url);
            return;
        }
    }
    printf("another graph");
}

/** Put a blank line before each paragraph but the first. */
static void gpu_start_paragraph(int *nb_paragraphs)
{
    if (*nb_paragraphs)
        printf("\n");
    *nb_paragraphs += 1;
}

static int gpu_print_graph(const FilterGraph *fg, int *nb_paragraphs)
{
    if (!fg->gpu_explanation) {
        av_log(NULL, AV_LOG_ERROR, "Cannot describe the graph '%s'.\n", fg->graph_desc);
        return AVERROR(EINVAL);
    }
    if (!*fg->gpu_explanation)
        return 0;
    gpu_start_paragraph(nb_paragraphs);
    for (int i = 0; i < fg->nb_outputs; i++) {
        printf("%s", i ? ", " : "Graph for ");
        gpu_print_destination(fg->outputs[i]);
    }
    printf("\n%s", fg->gpu_explanation);
    return 0;
}

/** FFmpeg lists only the graphs of -filter_complex. Each other one belongs to its stream. */
static int gpu_print_streams(int *nb_paragraphs)
{
    int ret = 0;

    for (OutputStream *ost = ost_iter(NULL); ost && ret >= 0; ost = ost_iter(ost)) {
        if (ost->fg_simple) {
            ret = gpu_print_graph(ost->fg_simple, nb_paragraphs);
        } else if (ost->type == AVMEDIA_TYPE_VIDEO && !ost->enc) {
            gpu_start_paragraph(nb_paragraphs);
            printf("Stream %d of %s is copied, so it passes no filter.\n", ost->index,
                   ost->file->url);
        }
    }
    return ret;
}

/** The graph of a lavfi input is private to its demuxer. */
static void gpu_print_lavfi_inputs(int *nb_paragraphs)
{
    for (int i = 0; i < nb_input_files; i++) {
        const AVFormatContext *input = input_files[i]->ctx;
        const int has_filters        = strpbrk(input->url, ",;") != NULL;

        if (strcmp(input->iformat->name, "lavfi") != 0 || !has_filters)
            continue;
        gpu_start_paragraph(nb_paragraphs);
        printf("The filters within input %d are not listed; -v verbose logs where they run.\n", i);
    }
}

static int gpu_print_explanation(void)
{
    int nb_paragraphs = 0;
    int ret           = 0;

    for (int i = 0; i < nb_filtergraphs && ret >= 0; i++)
        ret = gpu_print_graph(filtergraphs[i], &nb_paragraphs);
    if (ret >= 0)
        ret = gpu_print_streams(&nb_paragraphs);
    if (ret < 0)
        return ret;
    gpu_print_lavfi_inputs(&nb_paragraphs);
    if (!nb_paragraphs)
        printf("The command filters no video.\n");

    if (fflush(stdout) || ferror(stdout)) {
        av_log(NULL, AV_LOG_ERROR, "Cannot write to standard output.\n");
        return AVERROR(EIO);
    }
    return 0;
}

static int gpu_explain(Scheduler *sch)
{
    int ret;

    if (nb_decoders) {
        av_log(NULL, AV_LOG_ERROR,
               "A command with -dec cannot be explained without running its encoders. "
               "Run it with -v verbose, which logs where its filters run.\n");
        return AVERROR(ENOSYS);
    }
    ret = gpu_configure_graphs(sch);
    if (ret < 0)
        return ret;
    return gpu_print_explanation();
}
