/* av_dict_copy() with the graft's short cut must give what setting each entry in turn gives.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/dict.h"
#include "libavutil/lfg.h"
#include "check.h"

/** Keys may repeat, differ only in their case, or have the same hash, as "a_" and "b@" do. */
static AVDictionary *random_dict(AVLFG *random, int count)
{
    static const char *const stems[] = { "lavfi.idet.", "LAVFI.IDET.", "a_", "b@" };
    AVDictionary *dict               = NULL;

    for (int i = 0; i < count; i++) {
        const char *stem = stems[av_lfg_get(random) % 4];
        char key[32];

        snprintf(key, sizeof(key), "%s%u", stem, av_lfg_get(random) % (count * count));
        CHECK(av_dict_set_int(&dict, key, i, AV_DICT_MULTIKEY) >= 0);
    }
    return dict;
}

static void check_same(const AVDictionary *got, const AVDictionary *want)
{
    const AVDictionaryEntry *a = NULL, *b = NULL;

    CHECK(av_dict_count(got) == av_dict_count(want) && !got == !want);
    while ((a = av_dict_iterate(got, a))) {
        b = av_dict_iterate(want, b);
        CHECK(!strcmp(a->key, b->key) && !strcmp(a->value, b->value));
    }
}

int main(void)
{
    AVLFG random;

    av_lfg_init(&random, 1);
    for (int round = 0; round < 1000; round++) {
        AVDictionary *source = random_dict(&random, round % 70), *got = NULL, *want = NULL;
        const AVDictionaryEntry *entry = NULL;

        while ((entry = av_dict_iterate(source, entry)))
            CHECK(av_dict_set(&want, entry->key, entry->value, 0) >= 0);
        CHECK(av_dict_copy(&got, source, 0) >= 0);
        av_dict_free(&source);
        check_same(got, want);

        CHECK(av_dict_set(&got, "more", "1", 0) >= 0 && av_dict_set(&want, "more", "1", 0) >= 0);
        check_same(got, want);
        av_dict_free(&got);
        av_dict_free(&want);
    }
    return 0;
}
