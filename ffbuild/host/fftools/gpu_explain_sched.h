/* The scheduler's part of -gpu_explain. Included at the end of FFmpeg's fftools/ffmpeg_sched.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_explain.h"

/** The scheduler neither starts nor stops a task that has no parent. */
static void gpu_close_encoder(SchEnc *enc)
{
    enc->task.parent = NULL;
    enc->open_cb     = NULL;
    enc->sq_idx[0]   = -1; /* a sync queue would keep frames that are to be refused */
    enc->in_finished = 1;
}

static void gpu_close_muxer(SchMux *mux)
{
    mux->task.parent = NULL;
    /* The header is written when this equals the number of streams, which may be 0. */
    mux->nb_streams_ready = UINT_MAX;
    /* Copied packets are queued for a muxer that has not started, and refused by one that has. */
    atomic_store(&mux->mux_started, 1);
    for (unsigned i = 0; i < mux->nb_streams; i++)
        mux->streams[i].init_eof = 1;
}

void gpu_close_outputs(Scheduler *sch)
{
    for (unsigned i = 0; i < sch->nb_enc; i++)
        gpu_close_encoder(&sch->enc[i]);
    for (unsigned i = 0; i < sch->nb_mux; i++)
        gpu_close_muxer(&sch->mux[i]);
}

int gpu_graphs_are_running(Scheduler *sch)
{
    int are_running = 0;

    pthread_mutex_lock(&sch->schedule_lock);
    for (unsigned i = 0; i < sch->nb_filters; i++)
        are_running |= !sch->filters[i].task_exited;
    pthread_mutex_unlock(&sch->schedule_lock);
    return are_running;
}
