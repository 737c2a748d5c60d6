/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_COMMANDS_INPUTS_H
#define TESTS_COMMANDS_INPUTS_H

#include "command.h"

/** What a command may ask of an input, or has to allow for. */
enum {
    INPUT_AUDIO      = 1 << 0,
    INPUT_ODD_SIZE   = 1 << 1,
    INPUT_SHORT      = 1 << 2,
    INPUT_DAMAGED    = 1 << 3,
    INPUT_CHANGING   = 1 << 4, ///< changes its size or format
    INPUT_NO_SEEK    = 1 << 5,
    INPUT_OTHER_SIZE = 1 << 6, ///< is not 48x32
    INPUT_PAN_SCAN   = 1 << 7, ///< has the side data that MPEG-2 always gives
};

/** Write all input files into the current folder. Commands run in a folder below it. */
void inputs_make(const char *ffmpeg);

/** Add "-i" and an input that has all the wanted properties, and none of the unwanted. */
void inputs_add(Command *c, unsigned wanted, unsigned unwanted);

#endif /* TESTS_COMMANDS_INPUTS_H */
