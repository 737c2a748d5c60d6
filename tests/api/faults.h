/* Making drivers and the host's allocator fail. The linker's --wrap puts these in, so no library
 * has any of it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_FAULTS_H
#define TESTS_API_FAULTS_H

#include <stdatomic.h>
#include <stdint.h>

enum Fault {
    FAULT_NONE,
    FAULT_CALL, ///< one call to the driver fails
    FAULT_LOSS, ///< it loses the device, so all later calls fail too
    FAULT_HOST, ///< one allocation of FFmpeg's or ours fails
    FAULT_FULL, ///< the host's memory is full, so all later allocations fail too
};

typedef struct Faults {
    _Atomic enum Fault kind;
    atomic_int countdown; ///< of the calls that could fail in that way
    atomic_int struck;
    const char *_Atomic victim;

    /* The devices' circumstances. */
    atomic_llong room[2];   ///< by enum AVGPUMemory, in bytes; 0 for no limit
    atomic_int broken_twin; ///< whether a discrete device that cannot be opened is listed too
    atomic_int posed_kind;  ///< the kind that all usable devices claim, or 0 for their own

    /* What has been made and not freed. */
    atomic_llong bytes[2];
    atomic_int objects, allocations;
} Faults;

extern Faults faults;

/** Set while the thread's allocations must not fail. */
extern _Thread_local int allocations_exempt;

/** Count a call. @return whether it is to fail */
static inline int strikes(enum Fault kind, const char *name)
{
    if (faults.kind != kind)
        return 0;
    if (atomic_fetch_sub(&faults.countdown, 1) == 0) {
        faults.victim = name;
        faults.struck = 1;
        return 1;
    }
    return (kind == FAULT_LOSS || kind == FAULT_FULL) && faults.struck;
}

/** Call this before a device is opened. */
void wrap_back_ends(void);

#endif /* TESTS_API_FAULTS_H */
