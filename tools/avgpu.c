/* The avgpu program: its command line.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/avutil.h"
#include "libavutil/mem.h"
#include "avgpu.h"
#include "json.h"
#include "version.h"

#define SEE_HELP " See avgpu --help."

static const char help[] =
    "Usage: avgpu COMMAND [OPTION...]\n"
    "\n"
    "  devices          list the devices, and say what to install for a missing driver\n"
    "  check            test the kernels against stored checksums, and device against device\n"
    "  precompile       compile every kernel into the program cache\n"
    "  cache [clear]    show the cache's location and size, or delete its entries\n"
    "\n"
    "  --device=DEVICE  for check and precompile; may be repeated. Default: $AVGPU_DEVICE, else\n"
    "                   the best of each back end for check, and auto for precompile\n"
    "  --cache-dir=DIR  default: $AVGPU_CACHE_DIR, else $XDG_CACHE_HOME/avgpu or ~/.cache/avgpu\n"
    "  --json           print the result as one JSON object\n"
    "  -v, --verbose    show the libraries' verbose log\n"
    "  -h, --help       show this text\n"
    "  --version        show the versions of avgpu and FFmpeg\n"
    "\n"
    "Exit status: 0 success, 1 failure, 2 wrong usage, 3 no usable device.\n";

enum Status complain(enum Status status, const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    fputs("avgpu: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return status;
}

const char *value_of(const AVDictionary *entry, const char *key)
{
    const AVDictionaryEntry *found = av_dict_get(entry, key, NULL, 0);
    return found ? found->value : NULL;
}

enum Status open_device(AVGPUContext **gpu, const char *spelling, const Options *options)
{
    const char *cache_dir  = options->cache_dir ? options->cache_dir : "";
    AVDictionary *settings = NULL;
    int ret;

    *gpu = NULL;
    if ((ret = av_dict_set(&settings, "device", spelling, 0)) >= 0 &&
        (ret = av_dict_set(&settings, "precompile", "0", 0)) >= 0 &&
        (ret = av_dict_set(&settings, "cache_dir", cache_dir, 0)) >= 0)
        ret = av_gpu_open(gpu, settings, NULL);
    av_dict_free(&settings);
    if (ret >= 0)
        return STATUS_OK;
    return complain(ret == AVERROR(ENODEV)   ? STATUS_NO_DEVICE
                    : ret == AVERROR(EINVAL) ? STATUS_USAGE
                                             : STATUS_FAILED,
                    "Cannot open the device: %s.", av_err2str(ret));
}

static enum Status command_help(const Options *options)
{
    fputs(help, stdout);
    return STATUS_OK;
}

static enum Status command_version(const Options *options)
{
    if (options->json) {
        json_open(NULL, '{');
        json_string("avgpu", AVGPU_VERSION);
        json_string("ffmpeg", av_version_info());
        json_close('}');
    } else {
        printf("avgpu %s (FFmpeg %s)\n", AVGPU_VERSION, av_version_info());
    }
    return STATUS_OK;
}

typedef struct Command {
    const char *name;
    enum Status (*run)(const Options *options);
    int takes_devices;
} Command;

static const Command commands[] = {
    { "cache", command_cache },       { "check", command_check, 1 },
    { "devices", command_devices },   { "precompile", command_precompile, 1 },
    { "--help", command_help },       { "-h", command_help },
    { "--version", command_version },
};

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(commands); i++)
        if (!strcmp(name, commands[i].name))
            return &commands[i];
    return NULL;
}

/** Take "NAME=VALUE" or "NAME VALUE". *value is NULL if the line ends too soon. */
static int take_option(char ***word, const char *name, const char **value)
{
    const char *rest;

    if (!av_strstart(**word, name, &rest) || (*rest && *rest != '='))
        return 0;
    *value = *rest ? rest + 1 : (*word)[1] ? *++*word : NULL;
    return 1;
}

static enum Status run(char **word, Options *options)
{
    const Command *command = NULL, *named;
    const char *value;

    for (; *word; word++) {
        if (!strcmp(*word, "--json")) {
            options->json = 1;
        } else if (!strcmp(*word, "-v") || !strcmp(*word, "--verbose")) {
            av_log_set_level(AV_LOG_VERBOSE);
        } else if (take_option(&word, "--device", &value)) {
            if (!value || !*value)
                return complain(STATUS_USAGE, "--device needs a value, such as vulkan/0.");
            if (options->nb_devices == MAX_DEVICES)
                return complain(STATUS_USAGE, "At most %d devices can be named.", MAX_DEVICES);
            options->devices[options->nb_devices++] = value;
        } else if (take_option(&word, "--cache-dir", &value)) {
            if (!value)
                return complain(STATUS_USAGE, "--cache-dir needs a folder.");
            options->cache_dir = *value ? value : NULL;
        } else if ((named = find_command(*word)) && (!command || **word == '-')) {
            command = command && *command->name == '-' ? command : named;
        } else if (command && command->run == command_cache && !strcmp(*word, "clear")) {
            options->clear = 1;
        } else if (**word == '-' || !command || *command->name != '-') {
            const char *what = **word == '-' ? "option" : command ? "argument" : "command";
            return complain(STATUS_USAGE, "Unknown %s '%s'." SEE_HELP, what, *word);
        }
    }
    if (!command) {
        fputs(help, stderr);
        return STATUS_USAGE;
    }
    if (options->nb_devices && !command->takes_devices && *command->name != '-')
        return complain(STATUS_USAGE, "'%s' takes no --device." SEE_HELP, command->name);
    return command->run(options);
}

int main(int argc, char **argv)
{
    char *cache_dir = av_gpu_cache_dir();
    Options options = { .cache_dir = cache_dir };
    enum Status status;

    av_log_set_level(AV_LOG_WARNING);
    status = run(argv + (argc > 0), &options);
    av_free(cache_dir);
    if (fflush(stdout) || ferror(stdout))
        return complain(STATUS_FAILED, "Cannot write to standard output.");
    return status;
}
