/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_COMMANDS_SHAPES_H
#define TESTS_COMMANDS_SHAPES_H

#include "command.h"

/** Make the command of a seed. It also depends on which filters ffmpeg has. */
void shapes_make_command(Command *c, unsigned seed);

#endif /* TESTS_COMMANDS_SHAPES_H */
