/* Linked into a copy of the ffmpeg program, whose devices follow these variables:
 *   LOSE_AT  the call to the driver at which the device is lost
 *   ROOM     the bytes of device memory
 *   POSE_AS  what every device claims to be: gpu or software
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/gpu/backend.h"
#include "faults.h"

__attribute__((constructor)) static void begin(void)
{
    const char *call = getenv("LOSE_AT");
    const char *room = getenv("ROOM");
    const char *pose = getenv("POSE_AS");

    wrap_back_ends();
    faults.kind      = call ? FAULT_LOSS : FAULT_NONE;
    faults.countdown = call ? (int)strtol(call, NULL, 10) : 0;
    if (room)
        faults.room[AV_GPU_MEMORY_DEVICE] = strtoll(room, NULL, 10);
    if (pose)
        faults.posed_kind = strcmp(pose, "gpu") ? GPU_SOFTWARE : GPU_INTEGRATED;
}

__attribute__((destructor)) static void end(void)
{
    fprintf(stderr, "struck=%d objects=%d\n", (int)faults.struck, (int)faults.objects);
}
