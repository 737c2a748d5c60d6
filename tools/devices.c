/* avgpu devices
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/error.h"
#include "avgpu.h"
#include "json.h"

static void print_text(const AVDictionary *entry)
{
    const char *spelling = value_of(entry, "spelling");
    const char *problem  = value_of(entry, "problem");

    if (!spelling) {
        printf("%-10s no device: %s\n", value_of(entry, "api"), problem);
        printf("%10s Install %s.\n", "", value_of(entry, "advice"));
        return;
    }
    printf("%-10s %s\n", spelling, value_of(entry, "name"));
    printf("%10s kind:    %s%s\n", "", value_of(entry, "kind"),
           *value_of(entry, "auto") == '1' ? " (auto picks this device)" : "");
    if (problem) {
        printf("%10s problem: %s\n", "", problem);
    } else {
        printf("%10s queues:  %s\n", "", value_of(entry, "queues"));
        printf("%10s buffers: up to %lld MiB\n", "",
               strtoll(value_of(entry, "max_buffer_size"), NULL, 10) >> 20);
    }
}

static void print_json_entry(const AVDictionary *entry)
{
    json_open(NULL, '{');
    for (const AVDictionaryEntry *e = av_dict_iterate(entry, NULL); e;
         e                          = av_dict_iterate(entry, e)) {
        if (!strcmp(e->key, "auto"))
            json_boolean(e->key, *e->value == '1');
        else if (!strcmp(e->key, "max_buffer_size"))
            json_integer(e->key, strtoll(e->value, NULL, 10));
        else
            json_string(e->key, e->value);
    }
    json_close('}');
}

/** An entry without a spelling stands for a back end that has no device. */
static void print_json(AVDictionary *const *list, int count)
{
    json_open(NULL, '{');
    json_open("devices", '[');
    for (int i = 0; i < count; i++)
        if (value_of(list[i], "spelling"))
            print_json_entry(list[i]);
    json_close(']');
    json_open("missing", '[');
    for (int i = 0; i < count; i++)
        if (!value_of(list[i], "spelling"))
            print_json_entry(list[i]);
    json_close(']');
    json_close('}');
}

enum Status command_devices(const Options *options)
{
    AVDictionary **list;
    const int count = av_gpu_list_devices(&list, NULL);
    int any_usable  = 0;

    if (count < 0)
        return complain(STATUS_FAILED, "Cannot list the devices: %s.", av_err2str(count));
    for (int i = 0; i < count; i++) {
        if (!value_of(list[i], "problem"))
            any_usable = 1;
        if (!options->json)
            print_text(list[i]);
    }
    if (options->json)
        print_json(list, count);
    av_gpu_free_device_list(&list);
    if (!any_usable)
        return complain(STATUS_NO_DEVICE, "There is no usable device.");
    return STATUS_OK;
}
