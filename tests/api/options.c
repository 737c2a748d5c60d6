/* Every twin has the options and formats of its original.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/filters.h"
#include "libavfilter/gpu/scale/plan.h"
#include "libavutil/opt.h"
#include "harness.h"

static int same_text(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

static void compare_option(const AVOption *a, const AVOption *b)
{
    CHECK(a && !strcmp(a->name, b->name));
    CHECK(a->type == b->type && a->flags == b->flags && same_text(a->unit, b->unit));
    if (a->type == AV_OPT_TYPE_STRING || a->type == AV_OPT_TYPE_COLOR) {
        CHECK(same_text(a->default_val.str, b->default_val.str));
        return;
    }
    CHECK(a->default_val.i64 == b->default_val.i64);
    CHECK(a->type == AV_OPT_TYPE_CONST || (a->min == b->min && a->max == b->max));
}

/** The tables are 9.0's everywhere. They take whatever an older original takes by name. */
static void cover_options(const AVClass *twin, const AVClass *original)
{
    for (const AVOption *a, *b = NULL; original && (b = av_opt_next(&original, b));) {
        fprintf(stderr, " %s", b->name);
        for (a = NULL;
             (a = av_opt_next(&twin, a)) && (strcmp(a->name, b->name) != 0 || a->type != b->type);)
            continue;
        CHECK(a);
    }
}

static void compare_classes(const AVClass *twin, const AVClass *original)
{
    const AVOption *a = NULL, *b = NULL;
    int a_offset = -1, b_offset = -1;
    void *a_state = NULL, *b_state = NULL;
    const AVClass *child;

    while (original && (b = av_opt_next(&original, b))) {
        fprintf(stderr, " %s", b->name);
        compare_option(a = av_opt_next(&twin, a), b);
        if (b->type == AV_OPT_TYPE_CONST)
            continue;
        /* Neighbours with one offset are aliases, and take one positional argument. */
        CHECK((a->offset == a_offset) == (b->offset == b_offset));
        a_offset = a->offset;
        b_offset = b->offset;
    }
    CHECK((a = av_opt_next(&twin, a)) && !strcmp(a->name, "device"));
    CHECK((a = av_opt_next(&twin, a)) && !strcmp(a->name, "async_depth"));

    do {
        child = original ? av_opt_child_class_iterate(original, &b_state) : NULL;
        CHECK(av_opt_child_class_iterate(twin, &a_state) == child);
    } while (child);
}

static void compare_formats(const AVFilter *twin, const enum AVPixelFormat *want)
{
    const enum AVPixelFormat *got = formats_of(twin->name);

    do
        CHECK(*got++ == *want);
    while (*want++ != AV_PIX_FMT_NONE);
}

static void test_tables(void)
{
    const AVFilter *twin;
    void *state = NULL;

    while ((twin = av_filter_iterate(&state))) {
        const AVFilter *original = original_of(twin);

        if (!original)
            continue;
        fprintf(stderr, "\n%s:", twin->name);
        if (GPU_HOST >= 9)
            compare_classes(twin->priv_class, original->priv_class);
        else
            cover_options(twin->priv_class, original->priv_class);
        CHECK(!(twin->flags & AVFILTER_FLAG_SUPPORT_TIMELINE) ==
              !(original->flags & AVFILTER_FLAG_SUPPORT_TIMELINE));
        CHECK(!fffilter(twin)->process_command == !fffilter(original)->process_command);
        if (fffilter(original)->formats_state == FF_FILTER_FORMATS_PIXFMT_LIST)
            compare_formats(twin, fffilter(original)->formats.pixels_list);
        printf("%s\n", twin->name);
    }
}

/** The formats that the manual promises. */
static void test_scale_formats(void)
{
    static const char *const names[] = {
        "yuv420p", "yuvj422p", "yuv410p",  "yuv440p12", "yuv444p16", "yuva420p", "yuva444p16",
        "gray",    "gray14",   "gbrp",     "gbrp9",     "gbrap",     "gbrap16",  "nv12",
        "nv21",    "nv16",     "nv24",     "p010",      "p016",      "p210",     "p416",
        "uyvy422", "yuyv422",  "rgb24",    "bgr24",     "rgba",      "bgra",     "argb",
        "abgr",    "rgb0",     "bgr0",     "0rgb",      "0bgr",      "rgb48le",  "rgb48be",
        "bgr48le", "rgba64le", "rgba64be", "bgra64be",
    };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(names); i++)
        CHECK(ff_gpu_scale_supports(av_get_pix_fmt(names[i])));
}

static void list_scale_yuv(void)
{
    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));)
        if (ff_gpu_scale_supports(av_pix_fmt_desc_get_id(desc)) &&
            !(desc->flags & AV_PIX_FMT_FLAG_RGB))
            puts(desc->name);
}

/** Print those of a twin's formats that libswscale can make from test pictures and read again. */
static int list_formats(const char *twin)
{
    for (const enum AVPixelFormat *format = formats_of(twin); *format != AV_PIX_FMT_NONE; format++)
        if (sws_test_format(*format, 0) && sws_test_format(*format, 1))
            puts(av_get_pix_fmt_name(*format));
    return 0;
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "tables", test_tables },
        { "scale-formats", test_scale_formats },
        { "list-scale-yuv", list_scale_yuv },
    };

    if (argc == 3 && !strcmp(argv[1], "list"))
        return list_formats(argv[2]);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}
