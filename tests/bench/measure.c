/* The benchmark's stopwatch.
 *
 * usage: measure rate SECONDS COPIES COMMAND...
 *            Runs copies of an endless command that prints lines of "frame=N". Once all are warm,
 *            it times them over one window and interrupts them. Prints frames per second, CPU
 *            milliseconds per frame, and the peak of resident memory in MiB.
 *        measure start COMMAND...
 *            Prints the milliseconds until a command prints its first line of framecrc.
 *        measure whole LIMIT COMMAND...
 *            Runs a command to its end, and fails if that takes over LIMIT seconds. Prints its
 *            seconds, its CPU seconds, and the peak of resident memory in MiB.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/gpu/api/check.h"

#define MAX_COPIES 32
/** Pools have grown by then, and the source has begun to loop. */
#define WARM_SECONDS 0.3
#define WARM_FRAMES  48
/** A slow command gets no longer than this for those frames. */
#define MAX_WARM_SECONDS 2
#define PATIENCE_MS      120000

typedef struct Sample {
    double time, cpu;
    long frames;
} Sample;

typedef struct Child {
    pid_t pid;
    clockid_t clock;
    char line[256];
    size_t length;
    Sample first, latest, begin;
} Child;

static Child children[MAX_COPIES];
static struct pollfd pipes[MAX_COPIES];
static int nb_children;

static double seconds(clockid_t clock)
{
    struct timespec now = { 0 };

    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void launch(char **command)
{
    Child *child = &children[nb_children];
    int ends[2];

    CHECK(!pipe(ends) && (child->pid = fork()) >= 0);
    if (!child->pid) {
        dup2(ends[1], STDOUT_FILENO);
        signal(SIGINT, SIG_DFL);
        execvp(command[0], command);
        perror(command[0]);
        _exit(127);
    }
    close(ends[1]);
    pipes[nb_children++] = (struct pollfd){ ends[0], POLLIN };
    CHECK(!clock_getcpuclockid(child->pid, &child->clock));
}

static void take_line(Child *child)
{
    const long frames = !strncmp(child->line, "frame=", 6) ? strtol(child->line + 6, NULL, 10)
                                                           : !strncmp(child->line, "0,", 2);

    if (frames <= child->latest.frames)
        return;
    child->latest = (Sample){ seconds(CLOCK_MONOTONIC), seconds(child->clock), frames };
    if (!child->first.frames)
        child->first = child->latest;
}

/** Wait for output, and take it. @return 0 if a child has ended or hangs */
static int listen_to_children(void)
{
    if (poll(pipes, nb_children, PATIENCE_MS) <= 0)
        return 0;
    for (int i = 0; i < nb_children; i++) {
        Child *child = &children[i];
        char text[4096];
        const ssize_t size = pipes[i].revents ? read(pipes[i].fd, text, sizeof(text)) : 0;

        if (pipes[i].revents && size <= 0)
            return 0;
        for (ssize_t n = 0; n < size; n++) {
            if (text[n] == '\n') {
                child->line[child->length] = '\0';
                child->length              = 0;
                take_line(child);
            } else if (child->length < sizeof(child->line) - 1) {
                child->line[child->length++] = text[n];
            }
        }
    }
    return 1;
}

static void end_children(int signal)
{
    char text[4096];

    for (int i = 0; signal && i < nb_children; i++)
        kill(children[i].pid, signal);
    for (int i = 0; i < nb_children; i++) {
        while (read(pipes[i].fd, text, sizeof(text)) > 0)
            continue;
        waitpid(children[i].pid, NULL, 0);
    }
}

static int has_run(const Child *child, double duration, long frames)
{
    const double elapsed = child->latest.time - child->begin.time;

    return elapsed >= duration && (child->latest.frames >= frames || elapsed >= MAX_WARM_SECONDS);
}

/** Wait until every child has reported so many frames, so long after its sample begin. */
static int await(double duration, long frames)
{
    for (const Child *child = children; child < children + nb_children; child++)
        while (!has_run(child, duration, frames))
            if (!listen_to_children())
                return 0;
    return 1;
}

static void begin_window(void)
{
    for (int i = 0; i < nb_children; i++)
        children[i].begin = children[i].latest;
}

static int measure_rate(double window)
{
    double rate = 0, cpu = 0, frames = 0;
    int complete = await(0, 1);
    struct rusage usage;

    begin_window();
    complete = complete && await(WARM_SECONDS, WARM_FRAMES);
    begin_window();
    complete = complete && await(window, 0);
    end_children(complete ? SIGINT : SIGKILL);
    if (!complete)
        return 1;

    for (const Child *child = children; child < children + nb_children; child++) {
        const double count = (double)(child->latest.frames - child->begin.frames);

        rate += count / (child->latest.time - child->begin.time);
        cpu += child->latest.cpu - child->begin.cpu;
        frames += count;
    }
    CHECK(!getrusage(RUSAGE_CHILDREN, &usage));
    printf("%.2f %.4f %ld\n", rate, 1000 * cpu / frames, usage.ru_maxrss >> 10);
    return 0;
}

static int measure_start(char **command)
{
    const double launched = seconds(CLOCK_MONOTONIC);
    int complete;

    launch(command);
    complete = await(0, 1);
    end_children(complete ? 0 : SIGKILL);
    if (complete)
        printf("%.1f\n", 1000 * (children->first.time - launched));
    return !complete;
}

static void kill_child(int signal)
{
    kill(children->pid, SIGKILL);
}

static double in_seconds(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static int measure_whole(unsigned limit, char **command)
{
    const double launched = seconds(CLOCK_MONOTONIC);
    struct rusage usage;
    int status;

    launch(command);
    signal(SIGALRM, kill_child);
    alarm(limit);
    if (waitpid(children->pid, &status, 0) < 0 || status)
        return 1;
    CHECK(!getrusage(RUSAGE_CHILDREN, &usage));
    printf("%.3f %.2f %ld\n", seconds(CLOCK_MONOTONIC) - launched,
           in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime), usage.ru_maxrss >> 10);
    return 0;
}

int main(int argc, char **argv)
{
    const long copies = argc > 4 ? strtol(argv[3], NULL, 10) : 0;

    if (argc > 2 && !strcmp(argv[1], "start"))
        return measure_start(argv + 2);
    if (argc > 3 && !strcmp(argv[1], "whole"))
        return measure_whole(strtoul(argv[2], NULL, 10), argv + 3);
    if (copies < 1 || copies > MAX_COPIES || strcmp(argv[1], "rate") != 0 ||
        strtod(argv[2], NULL) <= 0) {
        fprintf(stderr, "usage: measure rate SECONDS COPIES COMMAND... | start COMMAND... | "
                        "whole LIMIT COMMAND...\n");
        return 2;
    }
    while (nb_children < copies)
        launch(argv + 4);
    return measure_rate(strtod(argv[2], NULL));
}
