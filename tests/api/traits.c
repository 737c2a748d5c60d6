/* Compares the table of traits with what FFmpeg's filters do.
 * usage: traits rows|sweep, in an empty folder
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/filters.h"
#include "libavutil/avstring.h"
#include "harness.h"
#include "traits.h"

static int nb_failures;

/** Report a failure for each of a set of traits, which may be empty. */
static void fail(const Case *test, int traits, const char *reason)
{
    for (int trait = 1; trait <= traits; trait <<= 1) {
        if (!(traits & trait))
            continue;
        CHECK(trait_name(trait));
        fprintf(stderr, "%s, in '%s': %s %s\n", test->name, test->graph ? test->graph : test->name,
                trait_name(trait), reason);
        nb_failures++;
    }
}

static void write_file(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");

    CHECK(file);
    CHECK(fputs(text, file) >= 0);
    CHECK(!fclose(file));
}

/** Write the files that cases name. */
static void write_files(void)
{
    write_file("sync.map", "0 0 1/25\n0 1 1/25\n3 2 1/25\n7 3 1/25\n");
    write_file("fields.hint", "0,1\n");
    write_file("object.pgm", "P5 4 4 255\n0z0zz0z0A0zA0Az0");
}

static int is_full_build(void)
{
    const char *options = avfilter_configuration();

    return !strstr(options, "--disable-everything") && !strstr(options, "--disable-filter");
}

/** @return whether the probe ran, which it must unless a filter may be absent */
static int try_probe(const Case *test, int traits, Finding *finding)
{
    *finding = probe(test, traits);
    if (!finding->error)
        return 1;
    if (finding->error == AVERROR_FILTER_NOT_FOUND &&
        (!is_full_build() || !is_standard(test->name)))
        return 0;
    fprintf(stderr, "%s cannot be probed: %s\n", test->name, av_err2str(finding->error));
    nb_failures++;
    return 0;
}

/** @return whether the case ran */
static int check_case(const Case *test)
{
    Finding finding;

    if (!try_probe(test, test->has | test->lacks, &finding))
        return 0;
    fail(test, test->has & ~finding.shown, "does not show");
    fail(test, test->has & ~finding.claimed, "is not in the table");
    fail(test, test->lacks & finding.shown, "shows");
    fail(test, test->lacks & finding.claimed, "is in the table");
    return 1;
}

/** @return a filter's cases as one, with the first one's graph and all that any has or lacks */
static Case merge_cases(const char *name)
{
    Case merged = { name };

    for (const Case *test = trait_cases; test->name; test++) {
        if (strcmp(test->name, name) != 0)
            continue;
        if (!merged.has && !merged.lacks)
            merged.graph = test->graph;
        merged.has |= test->has;
        merged.lacks |= test->lacks;
    }
    return merged;
}

static void check_row_has_cases(const char *name, int traits, int conditional_traits)
{
    const Case merged = merge_cases(name);

    fail(&merged, (traits | conditional_traits) & ~merged.has, "has no case");
    fail(&merged, conditional_traits & ~merged.lacks, "has no case with a false condition");
}

static void check_rows_have_cases(void)
{
    const char *previous = "";

    for (size_t row = 0;; row++) {
        int traits, conditional_traits;
        const char *name = ff_gpu_traits_row(row, &traits, &conditional_traits);

        if (!name)
            break;
        CHECK(strcmp(previous, name) < 0); /* a second row for a filter would never be found */
        previous = name;
        if (needs_library(name))
            printf("%s is not probed, as it needs a library or a device\n", name);
        else
            check_row_has_cases(name, traits, conditional_traits);
    }
}

static void rows(void)
{
    int nb_cases = 0, refuted = 0;

    write_files();
    check_rows_have_cases();
    for (const Case *test = trait_cases; test->name; test++) {
        const int is_for_sweep = !test->has && !test->lacks;

        if (is_for_sweep || !check_case(test))
            continue;
        nb_cases++;
        refuted |= test->lacks;
    }
    printf("%d cases ran\n", nb_cases);
    CHECK(!nb_failures);

    /* Each probe has said no at least once, so none agrees to everything. */
    for (int trait = 1; trait_name(trait); trait <<= 1)
        CHECK(refuted & trait);
}

static int may_give_video(const AVFilter *filter)
{
    if (filter->flags & AVFILTER_FLAG_DYNAMIC_OUTPUTS)
        return 1;
    for (unsigned i = 0; i < avfilter_filter_pad_count(filter, 1); i++)
        if (filter->outputs[i].type == AVMEDIA_TYPE_VIDEO)
            return 1;
    return 0;
}

static int is_swept(const AVFilter *filter)
{
    if (filter->flags & AVFILTER_FLAG_HWDEVICE || is_left_out_of_sweep(filter->name))
        return 0;
    return may_give_video(filter);
}

static int may_be_join(const AVFilter *filter)
{
    return filter->flags & AVFILTER_FLAG_DYNAMIC_INPUTS || avfilter_filter_pad_count(filter, 0) > 1;
}

/** Look for the traits on which a filter's cases are silent. @return whether the filter ran */
static int sweep_filter(const AVFilter *filter)
{
    const Case test = merge_cases(filter->name);
    int traits      = GPU_PASSES_FRAMES | GPU_REUSES_FRAMES | GPU_COPIES_FRAMES;
    Finding finding;

    if (may_be_join(filter))
        traits |= GPU_DEPENDS_ON_TIMING;
    if (!try_probe(&test, traits & ~(test.has | test.lacks), &finding))
        return 0;
    fail(&test, finding.shown, "shows, but has no case");
    return 1;
}

static void sweep(void)
{
    void *iterator = NULL;
    int nb_swept   = 0;

    write_files();
    for (;;) {
        const AVFilter *filter = av_filter_iterate(&iterator);

        if (!filter)
            break;
        if (is_swept(filter))
            nb_swept += sweep_filter(filter);
    }
    printf("%d filters swept\n", nb_swept);
    CHECK(nb_swept > 0);
    CHECK(!nb_failures);
}

int main(int argc, char **argv)
{
    static const Test tests[] = { { "rows", rows }, { "sweep", sweep } };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}
