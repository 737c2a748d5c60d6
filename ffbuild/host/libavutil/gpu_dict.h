/* A shorter way to the result of av_dict_copy(). Included in FFmpeg's libavutil/dict.c.
 *
 * Each filter copies a frame's metadata, and FFmpeg searches the copy anew for each key. At the
 * rates of a GPU, the twelve entries of idet would take a quarter of a graph's time.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define GPU_MAX_QUICK_KEYS 64

static uint32_t gpu_hash_key(const char *key)
{
    uint32_t hash = 0;

    for (; *key; key++)
        hash = 31 * hash + av_toupper(*key);
    return hash;
}

/** Tell whether it is certain that no entry would replace another in a copy. */
static int gpu_keys_differ(const AVDictionary *dict)
{
    const int count = av_dict_count(dict);
    uint32_t hashes[GPU_MAX_QUICK_KEYS];

    if (!count || count > GPU_MAX_QUICK_KEYS)
        return 0;
    for (int i = 0; i < count; i++) {
        hashes[i] = gpu_hash_key(dict->elems[i].key);
        for (int earlier = 0; earlier < i; earlier++)
            if (hashes[earlier] == hashes[i])
                return 0;
    }
    return 1;
}

static int gpu_clone_dict(AVDictionary **clone, const AVDictionary *dict)
{
    AVDictionaryEntry *entries = av_realloc_array(NULL, dict->count, sizeof(*entries));

    *clone = entries ? av_mallocz(sizeof(**clone)) : NULL;
    if (!*clone) {
        av_free(entries);
        return AVERROR(ENOMEM);
    }
    (*clone)->elems = entries;
    for (int i = 0; i < dict->count; i++) {
        entries[i].key   = av_strdup(dict->elems[i].key);
        entries[i].value = av_strdup(dict->elems[i].value);
        (*clone)->count++;
        if (!entries[i].key || !entries[i].value) {
            av_dict_free(clone);
            return AVERROR(ENOMEM);
        }
    }
    return 0;
}
