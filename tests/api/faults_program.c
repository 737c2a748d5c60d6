/* Linked into a copy of the ffmpeg program, whose device is lost at the call that LOSE_AT counts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <stdlib.h>

#include "faults.h"

__attribute__((constructor)) static void begin(void)
{
    const char *call = getenv("LOSE_AT");

    wrap_back_ends();
    faults.kind      = call ? FAULT_LOSS : FAULT_NONE;
    faults.countdown = call ? (int)strtol(call, NULL, 10) : 0;
}

__attribute__((destructor)) static void end(void)
{
    fprintf(stderr, "struck=%d objects=%d\n", (int)faults.struck, (int)faults.objects);
}
