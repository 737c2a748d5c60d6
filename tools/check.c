/* avgpu check
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/error.h"
#include "avgpu.h"
#include "cases.h"
#include "json.h"

enum Verdict {
    PASSED,
    FAILED,
    UNCOMPARED, ///< it ran, but has neither a stored checksum nor a second device
    SKIPPED,    ///< this FFmpeg was built without one of its filters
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

/** Open the best device of each back end that has one. */
static enum Status open_each_api(Devices *devices, const Options *options)
{
    enum Status status = STATUS_OK;
    const char *last   = "";
    AVDictionary **list;
    const int count = av_gpu_list_devices(&list, NULL);

    if (count < 0)
        return complain(STATUS_FAILED, "Cannot list the devices: %s.", av_err2str(count));
    for (int i = 0; i < count && status == STATUS_OK; i++) {
        const char *api = value_of(list[i], "api");

        if (!value_of(list[i], "problem") && strcmp(api, last) != 0)
            status = open_device(&devices->gpu[devices->count++], last = api, options);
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

    if (!options->nb_devices && !(variable && *variable))
        return open_each_api(devices, options);
    for (int i = 0; i < FFMAX(options->nb_devices, 1) && status == STATUS_OK; i++)
        status = open_device(&devices->gpu[devices->count++], options->devices[i], options);
    return status;
}

static enum Verdict judge(const Case *c, const Devices *devices, Outcome *outcomes)
{
    enum Verdict verdict = c->checksum == NO_CHECKSUM && devices->count < 2 ? UNCOMPARED : PASSED;

    for (int i = 0; i < devices->count; i++) {
        Outcome *o = &outcomes[i];

        o->error = checksum_graph(devices->gpu[i], c->format, c->graph, &o->checksum);
        if (o->error == AVERROR_FILTER_NOT_FOUND)
            verdict = SKIPPED;
        else if (o->error < 0 ||
                 o->checksum != (c->checksum == NO_CHECKSUM ? outcomes->checksum : c->checksum))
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
    else if (verdict == SKIPPED)
        printf(" (a filter is not in this build)");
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

static enum Status run_cases(const Devices *devices, int json)
{
    int counts[NB_VERDICTS] = { 0 };

    if (json) {
        json_open(NULL, '{');
        json_open("devices", '[');
        for (int i = 0; i < devices->count; i++)
            json_string(NULL, av_gpu_device_name(devices->gpu[i]));
        json_close(']');
        json_open("cases", '[');
    }
    for (int i = 0; i < devices->count && !json; i++)
        printf("On %s\n", av_gpu_device_name(devices->gpu[i]));

    for (const Case *c = cases; c < cases + nb_cases; c++) {
        Outcome outcomes[MAX_DEVICES] = { 0 };
        const enum Verdict verdict    = judge(c, devices, outcomes);

        counts[verdict]++;
        (json ? print_json : print_text)(c, verdict, devices, outcomes);
    }

    if (json) {
        json_close(']');
        for (int v = 0; v < NB_VERDICTS; v++)
            json_integer(verdict_names[v], counts[v]);
        json_close('}');
    } else {
        for (int v = 0; v < NB_VERDICTS; v++)
            if (counts[v] || v <= FAILED)
                printf("%s%d %s", v ? ", " : "", counts[v], verdict_names[v]);
        printf("\n");
    }
    return counts[FAILED] || !counts[PASSED] ? STATUS_FAILED : STATUS_OK;
}

enum Status command_check(const Options *options)
{
    Devices devices    = { 0 };
    enum Status status = open_devices(&devices, options);

    if (status == STATUS_OK)
        status = run_cases(&devices, options->json);
    while (devices.count)
        av_gpu_unref(&devices.gpu[--devices.count]);
    return status;
}
