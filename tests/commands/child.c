/* Runs a program with a time limit, and reads the files that it leaves.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/bprint.h"

#include "../api/check.h"
#include "child.h"
#include "command.h"

#define MAX_WORDS 200

typedef struct Words {
    char text[COMMAND_SIZE];
    char *list[MAX_WORDS + 1];
} Words;

static void split_words(Words *words, const char *program, const char *arguments)
{
    int count = 0, quoted = 0, in_word = 0;

    CHECK(av_strlcpy(words->text, arguments, sizeof(words->text)) < sizeof(words->text));
    words->list[count++] = (char *)program;
    for (char *p = words->text; *p; p++) {
        if (*p == '\'')
            quoted = !quoted;
        if (*p == ' ' && !quoted) {
            *p      = 0;
            in_word = 0;
        } else if (!in_word) {
            CHECK(count < MAX_WORDS);
            words->list[count++] = p;
            in_word              = 1;
        }
    }
    words->list[count] = NULL;
}

static void become(const Words *words)
{
    const int log = open(CHILD_LOG, O_WRONLY | O_CREAT | O_TRUNC, 0666);

    CHECK(log >= 0);
    CHECK(dup2(log, STDOUT_FILENO) >= 0);
    CHECK(dup2(log, STDERR_FILENO) >= 0);
    execv(words->list[0], words->list);
    perror(words->list[0]);
    _Exit(127);
}

int child_run(const char *program, const char *arguments, int timeout_seconds)
{
    struct pollfd hangup = { .events = POLLIN };
    int ends[2], status, timed_out;
    Words words;
    pid_t child;

    split_words(&words, program, arguments);
    /* The child inherits a pipe, whose closing tells poll() that it has ended. */
    CHECK(pipe(ends) == 0);
    fflush(NULL);
    child = fork();
    CHECK(child >= 0);
    if (child == 0)
        become(&words);
    close(ends[1]);

    hangup.fd = ends[0];
    timed_out = poll(&hangup, 1, timeout_seconds * 1000) == 0;
    if (timed_out)
        kill(child, SIGKILL);
    close(ends[0]);
    CHECK(waitpid(child, &status, 0) == child);

    if (timed_out)
        return CHILD_TIMEOUT;
    if (WIFSIGNALED(status))
        return CHILD_SIGNAL + WTERMSIG(status);
    return WEXITSTATUS(status);
}

void child_print(FILE *file, const char *program, const char *arguments)
{
    Words words;

    split_words(&words, program, arguments);
    fputs(program, file);
    for (char **word = words.list + 1; *word; word++) {
        if (strpbrk(*word, " '\\;|()[]*"))
            fprintf(file, " \"%s\"", *word);
        else
            fprintf(file, " %s", *word);
    }
    fputc('\n', file);
}

char *child_read(const char *path)
{
    FILE *file = fopen(path, "r");
    char block[4096], *text;
    AVBPrint buffer;

    av_bprint_init(&buffer, 0, AV_BPRINT_SIZE_UNLIMITED);
    while (file && !feof(file)) {
        const size_t size = fread(block, 1, sizeof(block), file);

        CHECK(!ferror(file));
        av_bprint_append_data(&buffer, block, size);
    }
    if (file)
        fclose(file);
    CHECK(av_bprint_finalize(&buffer, &text) >= 0);
    return text;
}
