/* For each trait, a way to see it in what a filter does.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libavutil/cpu.h"
#include "libavutil/macros.h"
#include "check.h"
#include "traits.h"

#define TIMEOUT_SECONDS 20
/** The cases of traits that concern requests for buffers end in a pad of this width. */
#define PADDED_WIDTH 512

/* In a probe's process: what it has found so far, and the pipe to its parent. */
static Finding finding;
static int to_parent;

static av_noreturn void conclude(int error)
{
    finding.error = error;
    _exit(write(to_parent, &finding, sizeof(finding)) != sizeof(finding));
}

static Outcome run(const Case *test, Feed feed)
{
    Outcome outcome;
    const int ret = feed_case(test, feed, &outcome);

    if (ret < 0)
        conclude(ret);
    return outcome;
}

static int has_same_frames(const Outcome *a, const Outcome *b)
{
    return a->frames == b->frames && a->pixels == b->pixels;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    conclude(is_fed_pixel(info->si_addr) ? 0 : AVERROR(EFAULT));
}

/* Each of these gets the outcome of a run with real pixels, fed in turn. */

static int passes_frames(const Case *test, const Outcome *usual)
{
    const struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };
    Outcome handles;

    if (!usual->nb_kept || usual->nb_altered)
        return 0;
    CHECK(!sigaction(SIGSEGV, &action, NULL));
    CHECK(!sigaction(SIGBUS, &action, NULL));
    run(test, (Feed){ .pixels = PROTECTED_PIXELS });

    handles = run(test, (Feed){ .pixels = NO_PIXELS });
    if (handles.nb_altered)
        return 0;
    return handles.frames == usual->frames && handles.report == usual->report;
}

static int depends_on_timing(const Case *test, const Outcome *usual)
{
    if (usual->has_slept)
        return 1;
    for (enum Order order = IN_A_BURST; order < NB_ORDERS; order++) {
        const Outcome other = run(test, (Feed){ .order = order });

        if (!has_same_frames(&other, usual) || other.report != usual->report)
            return 1;
    }
    return 0;
}

static int reuses_frames(const Case *test, const Outcome *usual)
{
    if (usual->nb_rewritten)
        return 1;
    /* A filter that draws on its input without asking spoils a frame that fps has repeated. */
    return usual->nb_inputs && run(test, (Feed){ .pixels = SHARED_PIXELS }).nb_rewritten;
}

static int resizes_link(const Case *test, const Outcome *usual)
{
    return usual->has_resized;
}

static int ignores_end_time(const Case *test, const Outcome *usual)
{
    static const int delays[] = { -2, 0, 7 };

    for (enum Order order = IN_TURN; order < NB_ORDERS; order++) {
        for (size_t i = 0; i < FF_ARRAY_ELEMS(delays); i++) {
            const Outcome other = run(test, (Feed){ .order = order, .end_delay = delays[i] });

            if (!has_same_frames(&other, usual))
                return 0;
        }
    }
    return 1;
}

static int ends_early(const Case *test, const Outcome *usual)
{
    return usual->nb_unread > 0;
}

static int reports(const Case *test, const Outcome *usual)
{
    return run(test, (Feed){ .is_short = 1 }).report != usual->report;
}

static int keeps_buffers(const Case *test, const Outcome *usual)
{
    return usual->nb_kept > 0;
}

static int gives_padded_buffers(const Case *test, const Outcome *usual)
{
    return usual->buffer_stride >= PADDED_WIDTH;
}

static int is_buffer_source(const Case *test, const Outcome *usual)
{
    return usual->is_source;
}

static int copies_frames(const Case *test, const Outcome *usual)
{
    return usual->is_flagged && !usual->nb_kept;
}

/* clang-format off */
static const struct {
    enum GPUTrait trait;
    const char *name;
    int (*shows)(const Case *test, const Outcome *usual);
} probes[] = {
#define PROBE(trait, function) { trait, #trait, function }
    PROBE(GPU_DEPENDS_ON_TIMING,        depends_on_timing),
    PROBE(GPU_REUSES_FRAMES,            reuses_frames),
    PROBE(GPU_RESIZES_LINK,             resizes_link),
    PROBE(GPU_IGNORES_END_TIME,         ignores_end_time),
    PROBE(GPU_ENDS_EARLY,               ends_early),
    PROBE(GPU_REPORTS,                  reports),
    PROBE(GPU_KEEPS_BUFFERS,            keeps_buffers),
    PROBE(GPU_FORWARDS_BUFFER_REQUESTS, gives_padded_buffers),
    PROBE(GPU_GIVES_MARGINS,            gives_padded_buffers),
    PROBE(GPU_IS_BUFFER_SOURCE,         is_buffer_source),
    PROBE(GPU_COPIES_FRAMES,            copies_frames),
    PROBE(GPU_PASSES_FRAMES,            passes_frames), /* last, as a fault ends the process */
};
/* clang-format on */

const char *trait_name(int trait)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(probes); i++)
        if ((int)probes[i].trait == trait)
            return probes[i].name;
    return NULL;
}

static av_noreturn void probe_here(const Case *test, int traits)
{
    Outcome usual;

    alarm(TIMEOUT_SECONDS);
    av_force_cpu_flags(0); /* the rows of the pictures are not aligned for all assembly */

    usual           = run(test, (Feed){ 0 });
    finding.claimed = usual.claimed_traits & traits;
    if (!usual.nb_frames)
        conclude(AVERROR_EOF);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(probes); i++)
        if (probes[i].trait & traits && probes[i].shows(test, &usual))
            finding.shown |= (int)probes[i].trait;
    conclude(0);
}

Finding probe(const Case *test, int traits)
{
    Finding received;
    pid_t child;
    int ends[2];

    if (!avfilter_get_by_name(test->name))
        return (Finding){ .error = AVERROR_FILTER_NOT_FOUND };

    fflush(NULL);
    CHECK(!pipe(ends));
    child = fork();
    CHECK(child >= 0);
    if (!child) {
        to_parent = ends[1];
        probe_here(test, traits);
    }

    CHECK(!close(ends[1]));
    if (read(ends[0], &received, sizeof(received)) != sizeof(received))
        received = (Finding){ .error = AVERROR(EPIPE) }; /* it crashed or hung */
    CHECK(!close(ends[0]));
    CHECK(waitpid(child, NULL, 0) == child);
    return received;
}
