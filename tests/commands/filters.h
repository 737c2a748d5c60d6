/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_COMMANDS_FILTERS_H
#define TESTS_COMMANDS_FILTERS_H

/** A CPU filter that gives video, and how to put it into a graph. */
typedef struct Neighbour {
    const char *name;
    const char *usage; ///< a part of a graph, for command_add()
    int nb_inputs;     ///< of that part; all are video
    int nb_outputs;
} Neighbour;

/** Ask ffmpeg which filters it has. */
void filters_load(const char *ffmpeg);

int filters_have(const char *name);

/** @return each neighbour in turn as index grows, and then the first again */
const Neighbour *filters_neighbour(unsigned index);

int filters_count_neighbours(void);

#endif /* TESTS_COMMANDS_FILTERS_H */
