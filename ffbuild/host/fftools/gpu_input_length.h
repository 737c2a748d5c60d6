/* How much of an input a graph will get. Included in FFmpeg's fftools/ffmpeg_demux.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/** What a single picture counts as. */
#define GPU_STILL_DURATION (AV_TIME_BASE / 25)

/** The demuxers of picture files, such as png_pipe, give no duration. */
static int gpu_is_still(AVFormatContext *file, const AVStream *stream)
{
    const int is_picture_file = strstr(file->iformat->name, "_pipe") != NULL;

    if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC || stream->nb_frames == 1)
        return 1;
    return is_picture_file && file->pb && file->pb->seekable;
}

static int gpu_loops(const Demuxer *d)
{
    int64_t loops_pictures = 0;

    if (d->f.ctx->iformat->priv_class)
        av_opt_get_int(d->f.ctx->priv_data, "loop", 0, &loops_pictures);
    return d->loop || loops_pictures;
}

static int64_t gpu_input_duration(const Demuxer *d, const InputStream *ist)
{
    const int64_t skipped = d->f.start_time == AV_NOPTS_VALUE ? 0 : FFMAX(d->f.start_time, 0);
    AVFormatContext *file = d->f.ctx;

    if (gpu_loops(d))
        return d->recording_time;
    if (gpu_is_still(file, ist->st))
        return GPU_STILL_DURATION;
    if (file->duration <= 0)
        return d->recording_time;
    return FFMIN(file->duration - skipped, d->recording_time);
}
