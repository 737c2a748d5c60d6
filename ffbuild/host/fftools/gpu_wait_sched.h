/* Included at the end of FFmpeg's fftools/ffmpeg_sched.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_wait.h"

int gpu_filter_wait(Scheduler *sch, unsigned graph, unsigned input, int microseconds)
{
    /* Until the scheduler knows which input is wanted, it may keep that input's source asleep. */
    pthread_mutex_lock(&sch->schedule_lock);
    if (sch->filters[graph].best_input != input) {
        sch->filters[graph].best_input = input;
        schedule_update_locked(sch);
    }
    pthread_mutex_unlock(&sch->schedule_lock);
    return gpu_queue_wait(sch->filters[graph].queue, microseconds);
}
