/* Included at the end of FFmpeg's fftools/thread_queue.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/time.h"
#include "gpu_wait.h"

static int gpu_queue_is_ready(ThreadQueue *tq)
{
    unsigned nb_finished = 0;

    for (unsigned i = 0; i < tq->nb_streams; i++)
        nb_finished += tq->finished[i] != 0;
#if LIBAVUTIL_VERSION_MAJOR < 60
    return av_fifo_can_read(tq->fifo) || nb_finished == tq->nb_streams;
#else
    return !tq->choked && (av_container_fifo_can_read(tq->fifo) || nb_finished == tq->nb_streams);
#endif
}

int gpu_queue_wait(ThreadQueue *tq, int microseconds)
{
    const int64_t end              = av_gettime() + microseconds;
    const struct timespec deadline = { end / 1000000, end % 1000000 * 1000 };
    int ready;

    pthread_mutex_lock(&tq->lock);
    while (!(ready = gpu_queue_is_ready(tq)) && microseconds &&
           !pthread_cond_timedwait(&tq->cond, &tq->lock, &deadline))
        continue;
    pthread_mutex_unlock(&tq->lock);
    return ready;
}
