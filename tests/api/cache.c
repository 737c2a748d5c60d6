/* The program cache under faults. It needs no device, and works in the current folder.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libavutil/mem.h"
#include "libavutil/sha.h"
#include "cache_fixture.h"
#include "harness.h"

#define DIGEST   32
#define ENTRY    (DIGEST + SIZE)
#define STRANGER 4242
#define ZEROS    "new/cache/0000000000000000000000000000000000000000000000000000000000000000"

static void check_replaced(void)
{
    CHECK(!hit(0));
    put(0);
    CHECK(hit(0) && count("new/cache/*") == 1 && !warnings);
}

static void test_damage(void)
{
    uint8_t good[ENTRY + 1]        = { 0 };
    struct AVSHA *sha              = av_sha_alloc();
    const size_t huge              = 64 << 20;
    uint8_t *entry                 = av_mallocz(DIGEST + huge);
    char key[CACHE_KEY_DIGITS + 1] = "";
    FILE *file;

    check_replaced();
    CHECK((file = fopen(found, "rb")) && fread(good, 1, sizeof(good), file) == ENTRY);
    fclose(file);
    for (int size = 0; size <= ENTRY + 1; size += 1 + (size == ENTRY - 1)) {
        make_file(found, good, size);
        check_replaced();
    }
    for (int bit = 0; bit < 8 * ENTRY; bit++) {
        good[bit / 8] ^= 1 << bit % 8;
        make_file(found, good, ENTRY);
        good[bit / 8] ^= 1 << bit % 8;
        check_replaced();
    }

    /* Too large, though its checksum is right. */
    CHECK(sha && entry && !av_sha_init(sha, 256));
    memcpy(key, strrchr(found, '/') + 1, CACHE_KEY_DIGITS);
    av_sha_update(sha, (const uint8_t *)key, sizeof(key));
    av_sha_update(sha, entry + DIGEST, huge);
    av_sha_final(sha, entry);
    make_file(found, entry, DIGEST);
    CHECK(!truncate(found, DIGEST + huge));
    check_replaced();
    av_free(sha);
    av_free(entry);

    CHECK(!unlink(found) && !mkfifo(found, 0600));
    check_replaced();
    CHECK(!rename(found, "target") && !symlink("../../target", found));
    check_replaced();
    CHECK(!unlink(found) && !symlink("../../absent", found));
    check_replaced();
    CHECK(!unlink(found) && !mkdir(found, 0700));
    check_replaced();
    CHECK(!unlink(found) && !mkdir("full", 0700) && !rename("target", "full/target") &&
          !rename("full", found));
    put(0);
    CHECK(!hit(0) && count("new/cache/*") == 1 && count("new/cache/*/target") && !count("absent"));
}

/** The entry from before a change is a miss, under its own name and under the new one. */
static void check_foreign(void)
{
    CHECK(!hit(0) && count("new/cache/*") == 1 && !rename(found, "foreign"));
    check_replaced();
    CHECK(!rename("foreign", found));
    check_replaced();
}

static void forge(const char *digest)
{
    uint8_t entry[ENTRY];

    for (int i = 0; i < ENTRY; i++)
        entry[i] = i < DIGEST ? strtol((char[]){ digest[2 * i], digest[2 * i + 1], 0 }, NULL, 16)
                              : i - DIGEST;
    make_file(found, entry, ENTRY);
}

static void test_foreign(void)
{
    static const uint32_t spirv[] = { 1, 2 };

    /* Computed independently, for this format and for "avgpu program cache 0". */
    check_replaced();
    CHECK(!strcmp(
        found, "new/cache/1f6aa5cfd4223daabbb80e5d6a4ba48f9b61b713a8d3d5268ee55c1790554406.avgpu"));
    forge("975d1570809381c3cd7bcdc3a0959ca1ed3a7ac2ead1558a122168f86b243aed");
    CHECK(hit(0));
    forge("3054b2f6777e154e6c64b6171ef9a20125873644c201aac9c3d6d0e729eaf106");
    check_replaced();

    device.identity[0]++;
    check_foreign();
    backend.name = "other";
    check_foreign();
    kernel.opencl_source = "edited";
    check_foreign();
    kernel.glsl_source = "edited";
    check_foreign();
    kernel.spirv      = spirv;
    kernel.spirv_size = 4;
    check_foreign();
    kernel.spirv = spirv + 1;
    check_foreign();
    CHECK(!hit(1));
}

static void test_disk(void)
{
    struct rlimit usual, small;

    for (int room = 0; room < ENTRY; room++) {
        disk_left = room;
        put(0);
        CHECK(!count("new/cache/*"));
    }
    disk_left = SIZE_MAX;

    CHECK(!getrlimit(RLIMIT_FSIZE, &usual) && signal(SIGXFSZ, SIG_DFL) != SIG_ERR);
    for (small = usual, small.rlim_cur = 0; small.rlim_cur <= ENTRY; small.rlim_cur++) {
        CHECK(!setrlimit(RLIMIT_FSIZE, &small));
        put(0);
        CHECK(!setrlimit(RLIMIT_FSIZE, &usual));
        CHECK(count("new/cache/*") == (small.rlim_cur == ENTRY));
    }

    stuttering = 1;
    put(1);
    CHECK(hit(1) && stuttering > 4 * ENTRY / 7 && !warnings);
    stuttering = 0;

    begin(found); /* a file */
    put(0);
    CHECK(!hit(0) && !warnings);
    CHECK(!unsetenv("HOME") && !unsetenv("XDG_CACHE_HOME") && !unsetenv("AVGPU_CACHE_DIR"));
    begin(NULL);
    put(0);
    CHECK(!hit(0) && !warnings && !cache.dir);
    CHECK(!setenv("HOME", "home", 1));
    begin(NULL);
    put(0);
    CHECK(hit(0) && count("home/.cache/avgpu/*") == 1 && !unlink(found) &&
          !rmdir("home/.cache/avgpu"));
    CHECK(!hit(0));
    put(0);
    CHECK(hit(0));
}

static void test_killed(void)
{
    for (int written = 0, status; written < ENTRY; written++) {
        const pid_t child = fork();

        if (!child) {
            die_when_full = 1;
            disk_left     = written;
            put(0);
            _Exit(0);
        }
        CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        CHECK(!hit(0) && !count("new/cache/*.avgpu"));
    }
    put(0);
    CHECK(hit(0) && count("new/cache/*.avgpu.*") == ENTRY); /* they may still have writers */
    for (int left = ENTRY - 1; left >= 0; left--) {
        set_age(found, 700);
        put(0);
        CHECK(hit(0) && count("new/cache/*.avgpu.*") == left);
    }
}

/** An entry never vanishes while others replace it; nor is it wrong while they also delete. */
static void test_crowd(void)
{
    for (int crowded = 0, status; crowded < 2; crowded++) {
        cache.limit = (crowded ? 3 : 8) * ENTRY;
        for (int process = 0; process < 16; process++) {
            const pid_t child = fork();

            CHECK(child >= 0);
            for (int i = 0; !child && i < 40; i++) {
                put((process + i) % 8);
                CHECK(hit((process + i) % 8) || crowded);
            }
            if (!child)
                _Exit(0);
        }
        while (wait(&status) > 0)
            CHECK(!status);
        CHECK(!count("new/cache/*.avgpu.*"));
        CHECK(crowded ? count("new/cache/*") <= 3 : count("new/cache/*") == 8);
    }
}

static void test_cap(void)
{
    static const char *const others[] = { "new/cache/notes.avgpu", ZEROS, ZEROS ".avgpu.old",
                                          ZEROS "0.avgpu", ZEROS ".avgpu.0123abcd~" };
    static const char *const wrong[]  = { "-1",   "M",           "1MB",
                                          "1.5G", "nan",         " 1",
                                          "1T",   "8589934592G", "99999999999999999999" };
    int64_t entries, bytes;

    CHECK(cache.limit == 256 << 20);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(wrong); i++)
        CHECK(!setenv("AVGPU_CACHE_SIZE", wrong[i], 1) &&
              ff_gpu_cache_init(&(GPUCache){ 0 }, &device, "", NULL) == AVERROR(EINVAL));
    for (int i = 0; i < 4; i++) {
        CHECK(!setenv("AVGPU_CACHE_SIZE", (const char *[]){ "3", "3k", "3M", "3G" }[i], 1));
        begin("new/cache");
        CHECK(cache.limit == 3LL << 10 * i);
    }

    /* Entries 0 to 3, of which 0 is the oldest, and 2 comes from a clock that is ahead. */
    cache.limit = 4 * ENTRY;
    for (int i = 0; i < 4; i++) {
        static char paths[4][sizeof(found)];

        put(i);
        CHECK(count("new/cache/*") == 1);
        set_age(memcpy(paths[i], found, sizeof(found)), i == 2 ? -5000 : 5000 - i);
        CHECK(!rename(found, strrchr(found, '/') + 1));
        for (int k = 0; i == 3 && k < 4; k++)
            CHECK(!rename(strrchr(paths[k], '/') + 1, paths[k]));
    }
    for (size_t i = 0; i < FF_ARRAY_ELEMS(others); i++) {
        make_file(others[i], found, sizeof(found));
        set_age(others[i], 9000);
    }
    CHECK(!symlink("notes.avgpu", ZEROS ".avgpu") && !mkdir(ZEROS ".avgpu.00000000", 0700));
    set_age(ZEROS ".avgpu", 9000);

    CHECK(hit(0));
    put(4);
    CHECK(!hit(1) && hit(0) && hit(3) && hit(4));
    CHECK(!av_gpu_cache_usage(cache.dir, &entries, &bytes) && entries == 4 && bytes == 4 * ENTRY);
    cache.limit = 2 * ENTRY - 1;
    put(5);
    CHECK(hit(5) && !hit(0) && !hit(2) && !hit(3) && !hit(4));
    cache.limit = ENTRY - 1;
    put(5);
    CHECK(count("new/cache/*") == FF_ARRAY_ELEMS(others) + 2);
}

static void check_distrusted(void)
{
    begin("new/cache");
    CHECK(!hit(0));
    put(1);
    CHECK(!hit(0) && warnings == 1 && count("new/cache/*") == 1);
}

static void test_trust(void)
{
    struct stat info;

    umask(0);
    check_replaced();
    CHECK(!stat("new", &info) && (info.st_mode & 0777) == 0700);
    CHECK(!stat("new/cache", &info) && (info.st_mode & 0777) == 0700);
    for (int i = 0; i < 3; i++) {
        const mode_t mode = (mode_t[]){ 0720, 0702, 01777 }[i];

        CHECK(!chmod("new/cache", mode));
        check_distrusted();
        CHECK(!chmod("new/cache", 0700) && !chmod(found, mode));
        begin("new/cache");
        check_replaced();
    }
    CHECK(!symlink("new/cache", "link"));
    begin("link");
    CHECK(hit(0));

    /* Only root can give files away. Anyone else pretends to be another user. */
    posing = geteuid() || chown("new/cache", STRANGER, -1);
    if (getuid() || !posing)
        check_distrusted();
    begin("/"); /* root's */
    CHECK(!hit(0) && !warnings);
    if (!posing) {
        CHECK(!chown("new/cache", 0, -1) && !chown(found, STRANGER, -1));
        begin("new/cache");
        check_replaced();
    }

    /* A read-only copy, which another user reads if it is root's. */
    begin("new/cache");
    CHECK(!chmod(".", 0755) && !chmod("new", 0755) && !chmod("new/cache", 0555));
    CHECK(posing || !seteuid(STRANGER));
    posing = 0;
    put(1);
    CHECK(hit(0) && (!hit(1) || !geteuid()) && !warnings);
    CHECK(!seteuid(getuid()) && !chmod("new/cache", 0700));
}

/** The XDG specification says to ignore a relative path. */
static void test_xdg(void)
{
    static const char *const cases[][2] = {
        { "/xdg", "/xdg/avgpu" },
        { "~/.cache", "/home/user/.cache/avgpu" },
        { "cache", "/home/user/.cache/avgpu" },
        { "", "/home/user/.cache/avgpu" },
    };

    CHECK(!unsetenv("AVGPU_CACHE_DIR") && !setenv("HOME", "/home/user", 1));
    for (size_t i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        char *dir;

        CHECK(!setenv("XDG_CACHE_HOME", cases[i][0], 1));
        dir = av_gpu_cache_dir();
        CHECK(dir && !strcmp(dir, cases[i][1]));
        av_free(dir);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "damage", test_damage }, { "foreign", test_foreign }, { "disk", test_disk },
        { "killed", test_killed }, { "crowd", test_crowd },     { "cap", test_cap },
        { "trust", test_trust },   { "xdg", test_xdg },
    };

    unsetenv("AVGPU_CACHE_SIZE");
    umask(022);
    begin("new/cache");
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}
