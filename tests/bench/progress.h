/* How the benchmark's programs tell measure how far they are: as "ffmpeg -progress" does.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_BENCH_PROGRESS_H
#define TESTS_BENCH_PROGRESS_H

#include <signal.h>

#include "tests/gpu/api/check.h"
#include "libavutil/time.h"

#define PROGRESS_MICROSECONDS 20000

static volatile sig_atomic_t interrupted;

static inline void on_interrupt(int signal)
{
    interrupted = 1;
}

/** Call this for every frame. @return whether to go on */
static inline int progress(long frames)
{
    static int64_t due;
    const int64_t now = av_gettime_relative();

    if (!due)
        signal(SIGINT, on_interrupt);
    if (now >= due) {
        printf("frame=%ld\n", frames);
        fflush(stdout);
        due = now + PROGRESS_MICROSECONDS;
    }
    return !interrupted;
}

#endif /* TESTS_BENCH_PROGRESS_H */
