/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_COMMANDS_COMMAND_H
#define TESTS_COMMANDS_COMMAND_H

#include "libavutil/attributes.h"
#include "libavutil/lfg.h"

#define COMMAND_SIZE 4096
#define MAX_OUTPUTS  3

/** In a command's text, this follows the flags of scale_gpu, where its original needs more. */
#define IMPLIED_FLAGS "~"
#define EXACT_FLAGS   "+accurate_rnd+bitexact"

typedef enum Form {
    FORM_CPU,
    FORM_TWINS ///< with their names, or by the switch
} Form;

/** The arguments of one run of ffmpeg, while they are being chosen. */
typedef struct Command {
    AVLFG random;
    char text[COMMAND_SIZE]; ///< with twins; a space outside single quotes ends an argument
    const char *async_depth; ///< the value of AVGPU_ASYNC_DEPTH
    int is_switched;         ///< the twins come by -gpu_filters all, and not by their names
    int nb_inputs, nb_outputs;
    int has_probe;
    int stops_early; ///< an output may end before its graph does

    /* What the next filters have to allow for. */
    int odd_size;
    int has_pan_scan;
    int is_rebuilt;
    int redraws;       ///< a filter draws again on frames that it has sent
    int has_gaps;      ///< a filter leaves part of its frames unpainted
    int mixes_strides; ///< some frames may pass a filter in the buffer that they came in
} Command;

void command_init(Command *c, unsigned seed);

unsigned command_below(Command *c, unsigned limit);
int command_one_in(Command *c, unsigned n);

/** Append text. Of each group like {a|b|c}, one choice is taken at random. Groups do not nest. */
void command_add(Command *c, const char *format, ...) av_printf_format(2, 3);

/** Write out one form of the command. */
void command_spell(const Command *c, Form form, char text[COMMAND_SIZE]);

#endif /* TESTS_COMMANDS_COMMAND_H */
