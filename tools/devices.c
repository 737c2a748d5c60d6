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
    const char *spelling = value_of(entry, "spelling"), *problem = value_of(entry, "problem");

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

/** @param devices 1 for the entries of devices, 0 for those of back ends without any */
static void print_json(const char *key, AVDictionary *const *list, int devices)
{
    json_open(key, '[');
    for (; *list; list++) {
        if ((value_of(*list, "spelling") != NULL) != devices)
            continue;
        json_open(NULL, '{');
        for (const AVDictionaryEntry *e = NULL; (e = av_dict_iterate(*list, e));) {
            if (!strcmp(e->key, "auto"))
                json_boolean(e->key, *e->value == '1');
            else if (!strcmp(e->key, "max_buffer_size"))
                json_integer(e->key, strtoll(e->value, NULL, 10));
            else
                json_string(e->key, e->value);
        }
        json_close('}');
    }
    json_close(']');
}

enum Status command_devices(const Options *options)
{
    AVDictionary **list;
    const int count = av_gpu_list_devices(&list, NULL);
    int usable      = 0;

    if (count < 0)
        return complain(STATUS_FAILED, "Cannot list the devices: %s.", av_err2str(count));
    for (int i = 0; i < count; i++) {
        usable += !value_of(list[i], "problem");
        if (!options->json)
            print_text(list[i]);
    }
    if (options->json) {
        json_open(NULL, '{');
        print_json("devices", list, 1);
        print_json("missing", list, 0);
        json_close('}');
    }
    av_gpu_free_device_list(&list);
    return usable ? STATUS_OK : complain(STATUS_NO_DEVICE, "There is no usable device.");
}
