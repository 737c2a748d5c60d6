/* Included in FFmpeg's libavfilter/avfiltergraph.c, whose steps of configuration are private.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

static int gpu_query(AVFilterContext *ctx)
{
    const int ret = formats_declared(ctx) ? 0 : filter_query_formats(ctx);

    /* The filter waits for its neighbours, and is asked again during negotiation. */
    if (ret == AVERROR(EAGAIN))
        return 0;
    return ret;
}

static int gpu_configure_links(AVFilterGraph *graph, void *log_ctx)
{
    int ret = graph_config_links(graph, log_ctx);

    if (!ret)
        ret = graph_check_links(graph, log_ctx);
    if (!ret)
        ret = graph_config_pointers(graph, log_ctx);
    return ret;
}

static const GPUConfigSteps gpu_config_steps = {
    .query           = gpu_query,
    .negotiate       = graph_config_formats,
    .configure_links = gpu_configure_links,
};
