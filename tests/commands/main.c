/* Runs random ffmpeg commands with twins and with their originals, and compares the results.
 * usage: commands [-f FFMPEG] [-j JOBS] [-v] FIRST-SEED COUNT [DEVICE...]
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <ftw.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../api/check.h"
#include "child.h"
#include "filters.h"
#include "inputs.h"
#include "result.h"
#include "shapes.h"

/* How often the CPU form runs again to show that it agrees with itself. */
#define CPU_RERUNS 8

typedef struct Settings {
    char ffmpeg[PATH_MAX];
    unsigned first_seed, count;
    int jobs;
    int verbose;
    char **devices;
    int nb_devices;
} Settings;

/** Each counts commands. */
typedef struct Tally {
    unsigned run;
    unsigned switched;     ///< came to their twins by the switch
    unsigned succeeded;    ///< in the CPU form
    unsigned used_devices; ///< every device ran a kernel
    unsigned no_reference; ///< the CPU form crashed, or disagreed with itself
    unsigned mismatched;
} Tally;

static void print_form(const Settings *s, const Command *c, const char *device)
{
    char arguments[COMMAND_SIZE];

    command_spell(c, device ? FORM_TWINS : FORM_CPU, arguments);
    if (device)
        printf("AVGPU_DEVICE=%s AVGPU_ASYNC_DEPTH=%s ", device, c->async_depth);
    child_print(stdout, s->ffmpeg, arguments);
}

static int is_repeatable(const Settings *s, const Command *c, const Result *first, char *how,
                         size_t size)
{
    int differs = 0;

    for (int i = 0; i < CPU_RERUNS && !differs; i++) {
        char filler[16];
        Result again;

        /* glibc fills new memory with this, which shows a filter that reads it unwritten. */
        snprintf(filler, sizeof(filler), "%d", 31 * i);
        CHECK(setenv("MALLOC_PERTURB_", filler, 1) == 0);
        result_get(&again, s->ffmpeg, c, NULL);
        CHECK(unsetenv("MALLOC_PERTURB_") == 0);
        differs = result_differs(c, first, &again, how, size);
        result_free(&again);
    }
    return !differs;
}

static void report_no_reference(const Settings *s, const Command *c, unsigned seed,
                                const char *reason, Tally *tally)
{
    printf("# seed %u has no reference, as the CPU form varies or crashes: %s\n", seed, reason);
    print_form(s, c, NULL);
    tally->no_reference++;
}

static void compare_devices(const Settings *s, const Command *c, unsigned seed, const Result *want,
                            Tally *tally)
{
    int mismatched = 0, used_devices = 1;
    char how[1024], how_cpu[1024];

    for (int i = 0; i < s->nb_devices; i++) {
        int differs;
        Result got;

        result_get(&got, s->ffmpeg, c, s->devices[i]);
        differs = result_differs(c, want, &got, how, sizeof(how));
        used_devices &= got.device_worked;
        result_free(&got);
        if (!differs)
            continue;
        if (!mismatched && !is_repeatable(s, c, want, how_cpu, sizeof(how_cpu))) {
            report_no_reference(s, c, seed, how_cpu, tally);
            return;
        }
        printf("# seed %u differs on %s: %s\n", seed, s->devices[i], how);
        print_form(s, c, NULL);
        print_form(s, c, s->devices[i]);
        mismatched = 1;
    }
    tally->mismatched += mismatched;
    tally->used_devices += used_devices;
}

static void test_seed(const Settings *s, unsigned seed, Tally *tally)
{
    Result want;
    Command c;

    shapes_make_command(&c, seed);
    result_get(&want, s->ffmpeg, &c, NULL);
    tally->run++;
    tally->switched += c.is_switched;
    tally->succeeded += want.status == 0;
    if (s->verbose) {
        printf("# seed %u has status %d on the CPU\n", seed, want.status);
        print_form(s, &c, NULL);
    }
    if (want.status >= CHILD_TIMEOUT)
        report_no_reference(s, &c, seed, "a signal or the time limit ended it", tally);
    else
        compare_devices(s, &c, seed, &want, tally);
    result_free(&want);
    fflush(stdout);
}

/** Test one job's share of the seeds in a folder of its own, and write its tally to a pipe. */
static void run_job(const Settings *s, int job, int tallies)
{
    Tally tally = { 0 };
    char folder[32];

    snprintf(folder, sizeof(folder), "%d", job);
    CHECK(mkdir(folder, 0777) == 0);
    CHECK(chdir(folder) == 0);
    for (unsigned i = job; i < s->count; i += s->jobs)
        test_seed(s, s->first_seed + i, &tally);
    CHECK(write(tallies, &tally, sizeof(tally)) == sizeof(tally));
}

static Tally run_jobs(const Settings *s)
{
    Tally total = { 0 }, part;
    int ends[2];

    CHECK(pipe(ends) == 0);
    fflush(NULL);
    for (int job = 0; job < s->jobs; job++) {
        const pid_t child = fork();

        CHECK(child >= 0);
        if (child == 0) {
            run_job(s, job, ends[1]);
            _Exit(0);
        }
    }
    close(ends[1]);
    while (read(ends[0], &part, sizeof(part)) == sizeof(part)) {
        total.run += part.run;
        total.switched += part.switched;
        total.succeeded += part.succeeded;
        total.used_devices += part.used_devices;
        total.no_reference += part.no_reference;
        total.mismatched += part.mismatched;
    }
    close(ends[0]);
    while (wait(NULL) > 0)
        continue;
    return total;
}

static int require(int condition, const char *complaint)
{
    if (!condition)
        printf("FAILED: %s\n", complaint);
    return condition;
}

static int judge(const Settings *s, const Tally *t)
{
    int passed = 1;

    printf("%u commands, %u by the switch, %u mismatched, %u without a reference; %u succeeded, "
           "%u used the device; ffmpeg has %d filters to put twins around\n",
           t->run, t->switched, t->mismatched, t->no_reference, t->succeeded, t->used_devices,
           filters_count_neighbours());
    passed &= require(t->run == s->count, "a job did not finish");
    passed &= require(t->mismatched == 0, "twins changed a result");
    passed &= require(t->no_reference <= t->run / 50, "over 2% have no reference");
    passed &= require(t->succeeded >= 0.9 * t->run, "under 90% succeeded");
    passed &= require(t->used_devices >= 0.8 * t->run, "under 80% used the device");
    return passed;
}

static void usage(void)
{
    fprintf(stderr, "usage: commands [-f FFMPEG] [-j JOBS] [-v] FIRST-SEED COUNT [DEVICE...]\n"
                    "FFMPEG is ./ffmpeg unless given, and DEVICE is $AVGPU_DEVICE or auto.\n"
                    "-v prints every command. Files go into a new folder in the current one.\n");
    exit(2);
}

static unsigned parse_number(const char *text, unsigned least)
{
    char *end;
    const unsigned long value = strtoul(text, &end, 10);

    if (end == text || *end || value < least || value > INT_MAX)
        usage();
    return value;
}

static void parse_arguments(Settings *s, int argc, char **argv)
{
    static char *default_device;
    const char *ffmpeg = "./ffmpeg";
    int option;

    while ((option = getopt(argc, argv, "f:j:v")) != -1) {
        if (option == 'f')
            ffmpeg = optarg;
        else if (option == 'j')
            s->jobs = parse_number(optarg, 1);
        else if (option == 'v')
            s->verbose = 1;
        else
            usage();
    }
    if (argc - optind < 2)
        usage();
    s->first_seed = parse_number(argv[optind], 0);
    s->count      = parse_number(argv[optind + 1], 1);
    s->devices    = argv + optind + 2;
    s->nb_devices = argc - optind - 2;
    if (!s->nb_devices) {
        const char *variable = getenv("AVGPU_DEVICE");

        default_device = strdup(variable ? variable : "auto");
        CHECK(default_device);
        s->devices    = &default_device;
        s->nb_devices = 1;
    }
    if (!realpath(ffmpeg, s->ffmpeg)) {
        perror(ffmpeg);
        exit(2);
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

int main(int argc, char **argv)
{
    static char output_buffer[1 << 16];
    char name[32], folder[PATH_MAX];
    Settings settings = { .jobs = 1 };
    Tally tally;

    /* Each seed's report is written in one piece, so that those of several jobs do not mix. */
    setvbuf(stdout, output_buffer, _IOFBF, sizeof(output_buffer));
    parse_arguments(&settings, argc, argv);
    CHECK(unsetenv("AVGPU_FILTERS") == 0);
    snprintf(name, sizeof(name), "commands-%ld", (long)getpid());
    CHECK(mkdir(name, 0777) == 0);
    CHECK(realpath(name, folder));
    CHECK(chdir(folder) == 0);
    filters_load(settings.ffmpeg);
    inputs_make(settings.ffmpeg);

    tally = run_jobs(&settings);
    if (!judge(&settings, &tally)) {
        printf("The commands above run in %s/0\n", folder);
        return 1;
    }
    CHECK(chdir("..") == 0);
    CHECK(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
    return 0;
}
