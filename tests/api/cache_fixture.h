/* A cache with no context, on a system that can be made to misbehave.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_CACHE_FIXTURE_H
#define TESTS_API_CACHE_FIXTURE_H

#include "libavutil/gpu/cache.h"

#define SIZE      100 ///< of every binary
#define PATH_SIZE 256

extern GPUBackend backend;
extern GPUDevice device;
extern AVGPUKernel kernel;
extern GPUCache cache;
extern int warnings; ///< since begin()

extern size_t disk_left;
extern int die_when_full; ///< by SIGKILL
extern int stuttering;    ///< reads and writes are short or interrupted; it counts them
extern int posing;        ///< as another user

/** Start afresh, with the cache in dir. */
void begin(const char *dir);
void put(int variant);
/** Tell whether the cache has a variant. It must then be what was put. */
int hit(int variant);

/** Count the files that match, and leave the last one's path in found. */
int count(const char *pattern);
extern char found[PATH_SIZE];

void make_file(const char *path, const void *data, size_t size);
void set_age(const char *path, int seconds);

#endif /* TESTS_API_CACHE_FIXTURE_H */
