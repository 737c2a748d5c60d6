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
    "       avgpu [OPTION...] explain [ffmpeg] ARGUMENT...\n"
    "\n"
    "  devices          list the devices, and say what to install for a missing driver\n"
    "  filters          list the GPU filters\n"
    "  explain          say which filters of an ffmpeg command would run on a GPU, and why the\n"
    "                   others would not, without running it\n"
    "  check            test the kernels against stored checksums, and device against device\n"
    "  precompile       compile every kernel into the program cache\n"
    "  cache [clear]    show the cache's location and size, or delete its entries\n"
    "\n"
    "  --device=DEVICE  for check and precompile; may be repeated. Default: $AVGPU_DEVICE, else\n"
    "                   the best of each back end for check, and auto for precompile\n"
    "  --cache-dir=DIR  default: $AVGPU_CACHE_DIR, else $XDG_CACHE_HOME/avgpu or ~/.cache/avgpu\n"
    "  --json           print the result as one JSON object; not for explain\n"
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

static int make_settings(AVDictionary **settings, const char *spelling, const Options *options)
{
    int ret;

    ret = av_dict_set(settings, "device", spelling, 0);
    if (ret < 0)
        return ret;
    ret = av_dict_set(settings, "precompile", "0", 0);
    if (ret < 0)
        return ret;
    return av_dict_set(settings, "cache_dir", options->cache_dir ? options->cache_dir : "", 0);
}

static enum Status status_of_error(int error)
{
    if (error == AVERROR(ENODEV))
        return STATUS_NO_DEVICE;
    if (error == AVERROR(EINVAL))
        return STATUS_USAGE;
    return STATUS_FAILED;
}

enum Status open_device(AVGPUContext **gpu, const char *spelling, const Options *options)
{
    AVDictionary *settings = NULL;
    int ret;

    *gpu = NULL;
    ret  = make_settings(&settings, spelling, options);
    if (ret >= 0)
        ret = av_gpu_open(gpu, settings, NULL);
    av_dict_free(&settings);
    if (ret < 0)
        return complain(status_of_error(ret), "Cannot open the device: %s.", av_err2str(ret));
    return STATUS_OK;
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
    { "explain", command_explain },   { "filters", command_filters },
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

/** Tell whether a command is --help or --version, which win over any other and ignore arguments. */
static int is_informational(const Command *command)
{
    return command && command->name[0] == '-';
}

typedef struct Parser {
    char **words; ///< those not yet read, up to a NULL
    const Command *command;
    Options *options;
} Parser;

/** @return the next word, or NULL at the end */
static const char *next_word(Parser *parser)
{
    const char *word = *parser->words;

    if (word)
        parser->words++;
    return word;
}

/** Tell whether a word is "NAME" or "NAME=VALUE". */
static int is_option(const char *word, const char *name)
{
    const char *rest;

    return av_strstart(word, name, &rest) && (*rest == '\0' || *rest == '=');
}

/** @return what follows the word's equals sign, or else the next word, or else NULL */
static const char *option_value(Parser *parser, const char *word)
{
    const char *equals = strchr(word, '=');

    return equals ? equals + 1 : next_word(parser);
}

static enum Status add_device(Options *options, const char *spelling)
{
    if (!spelling || !*spelling)
        return complain(STATUS_USAGE, "--device needs a value, such as vulkan/0.");
    if (options->nb_devices == MAX_DEVICES)
        return complain(STATUS_USAGE, "At most %d devices can be named.", MAX_DEVICES);
    options->devices[options->nb_devices++] = spelling;
    return STATUS_OK;
}

static enum Status set_cache_dir(Options *options, const char *dir)
{
    if (!dir)
        return complain(STATUS_USAGE, "--cache-dir needs a folder.");
    options->cache_dir = *dir ? dir : NULL;
    return STATUS_OK;
}

static enum Status parse_option(Parser *parser, const char *word)
{
    const Command *named = find_command(word);

    if (is_option(word, "--device"))
        return add_device(parser->options, option_value(parser, word));
    if (is_option(word, "--cache-dir"))
        return set_cache_dir(parser->options, option_value(parser, word));

    if (!strcmp(word, "--json"))
        parser->options->json = 1;
    else if (!strcmp(word, "-v") || !strcmp(word, "--verbose"))
        av_log_set_level(AV_LOG_VERBOSE);
    else if (!named)
        return complain(STATUS_USAGE, "Unknown option '%s'." SEE_HELP, word);
    else if (!is_informational(parser->command))
        parser->command = named;
    return STATUS_OK;
}

static enum Status parse_argument(Parser *parser, const char *word)
{
    if (!parser->command) {
        parser->command = find_command(word);
        if (!parser->command)
            return complain(STATUS_USAGE, "Unknown command '%s'." SEE_HELP, word);
    } else if (parser->command->run == command_cache && !strcmp(word, "clear")) {
        parser->options->clear = 1;
    } else if (!is_informational(parser->command)) {
        return complain(STATUS_USAGE, "Unknown argument '%s'." SEE_HELP, word);
    }
    return STATUS_OK;
}

/** After explain, only long options are ours, since ffmpeg's have a single dash. */
static int is_at_ffmpeg_command(const Parser *parser)
{
    if (!parser->command || parser->command->run != command_explain || !*parser->words)
        return 0;
    return !av_strstart(*parser->words, "--", NULL) && strcmp(*parser->words, "-h") != 0;
}

static enum Status run(char **words, Options *options)
{
    Parser parser = { .words = words, .options = options };
    const Command *command;

    for (const char *word = next_word(&parser); word; word = next_word(&parser)) {
        const enum Status status =
            word[0] == '-' ? parse_option(&parser, word) : parse_argument(&parser, word);

        if (status != STATUS_OK)
            return status;
        if (is_at_ffmpeg_command(&parser))
            break;
    }
    options->ffmpeg_words = parser.words;

    command = parser.command;
    if (!command) {
        fputs(help, stderr);
        return STATUS_USAGE;
    }
    if (options->nb_devices && !command->takes_devices && !is_informational(command))
        return complain(STATUS_USAGE, "'%s' takes no --device." SEE_HELP, command->name);
    return command->run(options);
}

int main(int argc, char **argv)
{
    char *cache_dir = av_gpu_cache_dir();
    Options options = { .cache_dir = cache_dir };
    enum Status status;

    av_log_set_level(AV_LOG_WARNING);
    status = run(argc > 0 ? argv + 1 : argv, &options);
    av_free(cache_dir);
    if (fflush(stdout) || ferror(stdout))
        return complain(STATUS_FAILED, "Cannot write to standard output.");
    return status;
}
