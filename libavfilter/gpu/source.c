/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/error.h"
#include "libavutil/eval.h"
#include "libavutil/file_open.h"
#include "libavutil/log.h"
#include "libavutil/md5.h"
#include "libavutil/mem.h"
#include "libavutil/uuid.h"
#include "source.h"

#define MAX_BYTES       (1 << 20)
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define IDENTIFIER      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/** Made by ffbuild/embed from a prelude and kernels/program.h. */
extern const unsigned char ff_gpu_glsl_preamble[], ff_gpu_opencl_preamble[];

/** Read a file without its carriage returns. */
static int read_text(void *log, const char *path, AVBPrint *text)
{
    FILE *file = avpriv_fopen_utf8(path, "rb");
    int ret = 0, c = EOF, size = 0;

    while (file && (c = getc(file)) > 0 && ++size <= MAX_BYTES)
        av_bprint_chars(text, (char)c, c != '\r');
    if (!file || ferror(file)) {
        ret = AVERROR(errno);
        av_log(log, AV_LOG_ERROR, "Cannot read the kernel %s: %s.\n", path, av_err2str(ret));
    } else if (c != EOF) {
        av_log(log, AV_LOG_ERROR, "%s is not a kernel: that is text of at most %d bytes.\n", path,
               MAX_BYTES);
        ret = AVERROR(EINVAL);
    }
    if (file)
        fclose(file);
    return ret < 0 || av_bprint_is_complete(text) ? ret : AVERROR(ENOMEM);
}

int ff_gpu_source_find(const GPUSource *source, const char *name)
{
    for (int i = 0; i < source->nb_parameters; i++)
        if (!strcmp(source->parameters[i].name, name))
            return i;
    return -1;
}

int ff_gpu_source_set(void *log, GPUSource *source, int index, const char *expression)
{
    const int is_float = source->parameters[index].is_float;
    double value;

    if (av_expr_parse_and_eval(&value, expression, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0,
                               log) < 0 ||
        fabs(value) > (is_float ? FLT_MAX : INT_MAX) || (!is_float && value != rint(value))) {
        av_log(log, AV_LOG_ERROR, "%s needs %s, not '%s'.\n", source->parameters[index].name,
               is_float ? "a finite number" : "a 32-bit integer", expression);
        return AVERROR(EINVAL);
    }
    source->values[index] =
        is_float ? (GPUValue){ .f = (float)value } : (GPUValue){ .i = (int32_t)value };
    return 0;
}

/** A default stands in C source, where the suffix of 1.0f or 3u is no SI prefix. */
static void drop_literal_suffix(char *value)
{
    char *end;
    size_t length;

    strtod(value, &end);
    length = strspn(end, "fFuUlL");
    if (end != value && !end[length + strspn(end + length, " \t")])
        *end = 0;
}

/** Take up what follows the word PARAMETER. @return NULL, or what is wrong with it */
static const char *declare(void *log, GPUSource *source, const char *rest)
{
    const int index = source->nb_parameters;
    char type[8], name[32], value[64];
    int length = 0;

    if (sscanf(rest, " ( %7[a-z] , %31[" IDENTIFIER "] , %63[^)\n])%n", type, name, value,
               &length) != 3 ||
        !length || !av_match_name(type, "int,float"))
        return "write PARAMETER(int or float, name, number)";
    if (index == PROGRAM_MAX_PARAMETERS)
        return "a kernel can have at most " AV_STRINGIFY(PROGRAM_MAX_PARAMETERS) " parameters";
    if (ff_gpu_source_find(source, name) >= 0 ||
        av_match_name(name, "planes,peak,frame,time,enable"))
        return "that name is taken";

    av_strlcpy(source->parameters[index].name, name, sizeof(name));
    source->parameters[index].is_float = !strcmp(type, "float");
    source->nb_parameters++;
    drop_literal_suffix(value);
    if (ff_gpu_source_set(log, source, index, value) < 0)
        return "the parameter's default is wrong";
    return NULL;
}

/** Each member gets the line of its declaration, in case the compiler dislikes its name. */
static int write_parameters(void *log, GPUSource *source, const char *text, const char *label,
                            AVBPrint *out)
{
    av_bprintf(out, "STRUCT(Parameters) { PROGRAM_FIELDS\n");
    for (int line = 1; text; line++, text = strchr(text, '\n'), text += text != NULL) {
        const char *rest, *fault;

        if (!av_strstart(text + strspn(text, " \t"), "PARAMETER", &rest) ||
            strspn(rest, IDENTIFIER))
            continue;
        fault = declare(log, source, rest);
        if (fault) {
            av_log(log, AV_LOG_ERROR, "%s:%d: %s.\n", label, line, fault);
            return AVERROR(EINVAL);
        }
        av_bprintf(out, "#line %d \"%s\"\n%s %s;\n", line, label,
                   source->parameters[source->nb_parameters - 1].is_float ? "float" : "int",
                   source->parameters[source->nb_parameters - 1].name);
    }
    av_bprintf(out, "};\n");
    return 0;
}

/** Write the source's text, in which the file is called label. */
static int assemble(void *log, GPUSource *source, const char *text, const char *label)
{
    uint8_t digest[16];
    AVBPrint whole;
    int ret;

    av_strstart(text, BYTE_ORDER_MARK, &text);
    av_bprint_init(&whole, 0, AV_BPRINT_SIZE_UNLIMITED);
    ret = write_parameters(log, source, text, label, &whole);
    av_bprintf(&whole, "#line 1 \"%s\"\n%s\n", label, text);
    if (ret >= 0 && !av_bprint_is_complete(&whole))
        ret = AVERROR(ENOMEM);
    if (av_bprint_finalize(&whole, &source->text) < 0 || ret < 0)
        return ret < 0 ? ret : AVERROR(ENOMEM);

    av_md5_sum(digest, (const uint8_t *)source->text, strlen(source->text));
    snprintf(source->name, sizeof(source->name), "%.80s@" AV_PRI_UUID, av_basename(label),
             AV_UUID_ARG(digest));
    return 0;
}

int ff_gpu_source_read(void *log, GPUSource *source, const char *path)
{
    char label[256];
    AVBPrint text;
    int ret;

    /* The compilers differ in how they read escapes in #line. */
    av_strlcpy(label, path + FFMAX((ptrdiff_t)strlen(path) - (ptrdiff_t)sizeof(label) + 1, 0),
               sizeof(label));
    for (char *c = label; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("\"\\,?", *c))
            *c = '_';

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    ret = read_text(log, path, &text);
    if (ret >= 0)
        ret = assemble(log, source, text.str, label);
    av_bprint_finalize(&text, NULL);
    return ret;
}

int ff_gpu_source_register(const GPUSource *source, AVGPUContext *gpu)
{
    char *glsl               = av_asprintf("%s%s", ff_gpu_glsl_preamble, source->text);
    char *opencl             = av_asprintf("%s%s", ff_gpu_opencl_preamble, source->text);
    const AVGPUKernel kernel = {
        .struct_size   = sizeof(kernel),
        .name          = source->name,
        .nb_variants   = 2,
        .opencl_source = opencl,
        .glsl_source   = glsl,
    };
    const int ret = glsl && opencl ? av_gpu_register_copy(gpu, &kernel) : AVERROR(ENOMEM);

    av_free(glsl);
    av_free(opencl);
    return ret;
}
