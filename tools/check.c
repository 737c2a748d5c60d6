/* avgpu check
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/error.h"
#include "avgpu.h"
#include "cases.h"
#include "json.h"

enum Verdict {
    PASSED,
    FAILED,
    UNCOMPARED, ///< it ran, but has neither a stored checksum nor a second device
    SKIPPED,    ///< this FFmpeg was built without one of its filters, or the originals fail too
    NB_VERDICTS,
};

static const char *const verdict_names[] = { "passed", "failed", "uncompared", "skipped" };

typedef struct Devices {
    AVGPUContext *gpu[MAX_DEVICES];
    int count;
} Devices;

typedef struct Outcome {
    uint32_t checksum;
    int error;
} Outcome;

static enum Status add_device(Devices *devices, const char *spelling, const Options *options)
{
    AVGPUContext **gpu = &devices->gpu[devices->count];

    av_assert0(devices->count < MAX_DEVICES);
    devices->count++;
    return open_device(gpu, spelling, options);
}

/** Open the best device of each back end that has one. The list is in order of back ends. */
static enum Status open_each_api(Devices *devices, const Options *options)
{
    enum Status status     = STATUS_OK;
    const char *opened_api = "";
    AVDictionary **list;
    const int count = av_gpu_list_devices(&list, NULL);

    if (count < 0)
        return complain(STATUS_FAILED, "Cannot list the devices: %s.", av_err2str(count));
    for (int i = 0; i < count && status == STATUS_OK; i++) {
        const char *api = value_of(list[i], "api");

        if (value_of(list[i], "problem") || !strcmp(api, opened_api))
            continue;
        status     = add_device(devices, api, options);
        opened_api = api;
    }
    av_gpu_free_device_list(&list);
    if (!devices->count)
        return complain(STATUS_NO_DEVICE, "There is no usable device; 'avgpu devices' says why.");
    return status;
}

static enum Status open_devices(Devices *devices, const Options *options)
{
    const char *variable = getenv("AVGPU_DEVICE");
    enum Status status   = STATUS_OK;

    if (!options->nb_devices && variable && *variable)
        return add_device(devices, NULL, options);
    if (!options->nb_devices)
        return open_each_api(devices, options);
    for (int i = 0; i < options->nb_devices && status == STATUS_OK; i++)
        status = add_device(devices, options->devices[i], options);
    return status;
}

/** A case without a stored checksum is judged by that of the first device. */
static enum Verdict judge(const Case *c, const Devices *devices, const Outcome *outcomes)
{
    const int is_stored     = c->checksum != NO_CHECKSUM;
    const uint32_t expected = is_stored ? c->checksum : outcomes[0].checksum;
    enum Verdict verdict    = is_stored || devices->count > 1 ? PASSED : UNCOMPARED;

    for (int i = 0; i < devices->count; i++) {
        if (outcomes[i].error == AVERROR_FILTER_NOT_FOUND)
            verdict = SKIPPED;
        else if (outcomes[i].error < 0 || outcomes[i].checksum != expected)
            verdict = FAILED;
    }
    return verdict;
}

static void print_text(const Case *c, enum Verdict verdict, const Devices *devices,
                       const Outcome *outcomes)
{
    printf("%-16s %s", c->name, verdict_names[verdict]);
    if (verdict == UNCOMPARED)
        printf(" (needs a second device)");
    else if (verdict == SKIPPED && outcomes[0].error != AVERROR_FILTER_NOT_FOUND)
        printf(" (the CPU filters cannot run it here)");
    else if (verdict == SKIPPED)
        printf(" (a filter is not in this build)");
    else if (verdict == FAILED && c->has_no_original)
        printf(" (other devices give %08" PRIx32 ")", c->checksum);
    else if (verdict == FAILED && c->checksum != NO_CHECKSUM)
        printf(" (the CPU filters give %08" PRIx32 ")", c->checksum);
    printf("\n");
    for (int i = 0; i < devices->count && verdict == FAILED; i++) {
        printf("    %s: ", av_gpu_device_name(devices->gpu[i]));
        if (outcomes[i].error < 0)
            printf("%s\n", av_err2str(outcomes[i].error));
        else
            printf("%08" PRIx32 "\n", outcomes[i].checksum);
    }
    fflush(stdout);
}

static void json_checksum(const char *key, uint32_t checksum, int known)
{
    char text[9];

    snprintf(text, sizeof(text), "%08" PRIx32, checksum);
    json_string(key, known ? text : NULL);
}

static void print_json(const Case *c, enum Verdict verdict, const Devices *devices,
                       const Outcome *outcomes)
{
    json_open(NULL, '{');
    json_string("name", c->name);
    json_string("graph", c->graph);
    json_string("result", verdict_names[verdict]);
    json_checksum("expected", c->checksum, c->checksum != NO_CHECKSUM);
    json_open("checksums", '[');
    for (int i = 0; i < devices->count; i++)
        json_checksum(NULL, outcomes[i].checksum, outcomes[i].error >= 0);
    json_close(']');
    json_close('}');
}

static void print_head(const Devices *devices, int json)
{
    if (json) {
        json_open(NULL, '{');
        json_open("devices", '[');
        for (int i = 0; i < devices->count; i++)
            json_string(NULL, av_gpu_device_name(devices->gpu[i]));
        json_close(']');
        json_open("cases", '[');
    } else {
        for (int i = 0; i < devices->count; i++)
            printf("On %s\n", av_gpu_device_name(devices->gpu[i]));
    }
}

static void print_counts(const int *counts, int json)
{
    if (json) {
        json_close(']');
        for (int v = 0; v < NB_VERDICTS; v++)
            json_integer(verdict_names[v], counts[v]);
        json_close('}');
    } else {
        printf("%d %s", counts[PASSED], verdict_names[PASSED]);
        for (int v = FAILED; v < NB_VERDICTS; v++)
            if (v == FAILED || counts[v])
                printf(", %d %s", counts[v], verdict_names[v]);
        printf("\n");
    }
}

static enum Verdict run_case(Case c, const Devices *devices, int json)
{
    Outcome outcomes[MAX_DEVICES] = { 0 };
    enum Verdict verdict          = SKIPPED;
    int error                     = 0;

    if (c.checksum == LOCAL_CHECKSUM)
        error = checksum_originals(&c, &c.checksum);
    if (error < 0) {
        c.checksum = NO_CHECKSUM;
        for (int i = 0; i < devices->count; i++)
            outcomes[i].error = error;
    } else {
        for (int i = 0; i < devices->count; i++)
            outcomes[i].error =
                checksum_graph(devices->gpu[i], c.format, c.graph, &outcomes[i].checksum);
        verdict = judge(&c, devices, outcomes);
    }
    if (json)
        print_json(&c, verdict, devices, outcomes);
    else
        print_text(&c, verdict, devices, outcomes);
    return verdict;
}

static enum Status run_cases(const Devices *devices, int json)
{
    int counts[NB_VERDICTS] = { 0 };

    print_head(devices, json);
    for (int i = 0; i < nb_cases; i++) {
        const enum Verdict verdict = run_case(cases[i], devices, json);

        counts[verdict]++;
    }
    print_counts(counts, json);
    if (counts[FAILED] || !counts[PASSED])
        return STATUS_FAILED;
    return STATUS_OK;
}

enum Status command_check(const Options *options)
{
    Devices devices    = { 0 };
    enum Status status = open_devices(&devices, options);

    if (status == STATUS_OK)
        status = run_cases(&devices, options->json);
    for (int i = devices.count - 1; i >= 0; i--)
        av_gpu_unref(&devices.gpu[i]);
    return status;
}
