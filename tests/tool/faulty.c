/* Takes the place of the avgpu program's cases, to show that "avgpu check" can fail.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/macros.h"
#include "tools/gpu/cases.h"

const Case cases[] = {
    { "wrong", AV_PIX_FMT_GRAY8, 0x12345678, "hflip_gpu" },
    { "refused", AV_PIX_FMT_GRAY8, NO_CHECKSUM, "crop_gpu=5000:5000" },
    { "unsteady", AV_PIX_FMT_GRAY8, NO_CHECKSUM, "hflip_gpu,geq='mod(time(0)*1000000,256)'" },
    { "steady", AV_PIX_FMT_GRAY8, NO_CHECKSUM, "hflip_gpu" },
    { "absent", AV_PIX_FMT_GRAY8, NO_CHECKSUM, "nonesuch_gpu" },
    { "unfit", AV_PIX_FMT_GRAY8, LOCAL_CHECKSUM, "crop_gpu=5000:5000" },
};

const int nb_cases = FF_ARRAY_ELEMS(cases);
