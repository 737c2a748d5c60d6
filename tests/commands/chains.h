/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_COMMANDS_CHAINS_H
#define TESTS_COMMANDS_CHAINS_H

#include "command.h"

/** idet reads three frames with the stride of one. Add what makes them equal, if they may differ.
 */
void chain_unify_strides(Command *c);

/** Add one twin with random options. */
void chain_add_twin(Command *c);

/** Add one to three twins, with other filters among them. A twin stands at each end. */
void chain_add_twins(Command *c);

/** Add the same, sometimes with another filter before or after. */
void chain_add(Command *c);

/** Add a twin and a sendcmd that changes it, in either order. */
void chain_add_commanded(Command *c);

/** Add filters between which the size of frames varies. */
void chain_add_varying_size(Command *c);

/** Usually add PROBE to the chain, unless the command has it already. */
void chain_add_probe(Command *c);

#endif /* TESTS_COMMANDS_CHAINS_H */
