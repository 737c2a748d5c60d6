/* The checksums of "avgpu check" must be those of the CPU filters' plain C code.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/cpu.h"
#include "tools/gpu/cases.h"
#include "../api/check.h"

int main(void)
{
    int wrong = 0;

    av_force_cpu_flags(0);
    for (const Case *c = cases; c < cases + nb_cases; c++) {
        uint32_t checksum;

        if (c->checksum == NO_CHECKSUM || c->checksum == LOCAL_CHECKSUM || c->has_no_original)
            continue;
        CHECK(strstr(c->graph, "_gpu") || !strcmp(c->graph, LAYOUT_GRAPH));
        CHECK(checksum_originals(c, &checksum) >= 0);
        if (checksum != c->checksum) {
            fprintf(stderr, "%s: the CPU filters give 0x%08" PRIX32 "\n", c->name, checksum);
            wrong = 1;
        }
    }
    return wrong;
}
