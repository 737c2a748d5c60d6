/* The parts of the test of libavfilter/gpu/traits.c, which needs no device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_TRAITS_H
#define TESTS_API_TRAITS_H

#include "libavfilter/gpu/traits.h"

/** A use of a filter, with the traits that it must show and those that it must not show. */
typedef struct Case {
    const char *name;
    /** Contains the filter, once or as the last of its name. NULL is the filter alone. */
    const char *graph;
    int has, lacks;
} Case;

/* traits_cases.c */

/** Ends with a case that has no name. */
extern const Case trait_cases[];
/** Tell whether a filter has no case because it needs an outside library or a device. */
int needs_library(const char *name);
/** Tell whether the sweep cannot run a filter by itself. */
int is_left_out_of_sweep(const char *name);
/** Tell whether this build must have a filter, unless it was configured to leave filters out. */
int is_standard(const char *name);

/* traits_feed.c */

enum Pixels {
    REAL_PIXELS,
    SHARED_PIXELS,    ///< real, in read-only frames of which each two have one buffer
    PROTECTED_PIXELS, ///< read-only frames whose pixels cannot even be read
    NO_PIXELS,        ///< the handles of frames on a device
};

enum Order {
    IN_TURN,           ///< one frame for each input, then the graph runs
    IN_A_BURST,        ///< all frames and ends, then the graph runs
    FIRST_INPUT_FIRST, ///< an input gets its frames only when the one before it has ended
    LAST_INPUT_FIRST,
    NB_ORDERS,
};

/** How a graph is fed. */
typedef struct Feed {
    enum Pixels pixels;
    enum Order order;
    int is_short;  ///< only the first few frames
    int end_delay; ///< in frames, from the end of an input's last frame to the input's end
} Feed;

/** What was seen of the filter under test. */
typedef struct Outcome {
    int claimed_traits; ///< by ff_gpu_has_trait()
    int is_source;      ///< the frames were given to it by the application
    int is_flagged;     ///< with AVFILTER_FLAG_METADATA_ONLY

    uint32_t frames; ///< a checksum of all frames that came out, with their properties
    uint32_t pixels; ///< the sum of the checksums of their pixels, if real ones were fed
    uint32_t report; ///< a checksum of the log, and of the file that is called "report"
    int nb_inputs;   ///< of the graph
    int nb_frames;
    int nb_kept;      ///< frames in a buffer that was fed
    int nb_altered;   ///< those of them with other data pointers, strides, format or size
    int nb_rewritten; ///< frames whose pixels changed after they came out
    int nb_unread;    ///< frames that the filter never took from its inputs
    int has_slept;
    int has_resized;
    int buffer_stride; ///< of a buffer that the filter gives to the one before it
} Outcome;

/** Run a case's graph. With protected pixels, any access to them raises SIGSEGV. */
int feed_case(const Case *test, Feed feed, Outcome *outcome);

/* traits_pictures.c */

#define FED_WIDTH       64
#define FED_HEIGHT      48
#define FED_FRAMES      24
#define FED_RATE        25
#define FED_SAMPLE_RATE 16000
#define MAX_PADS        4

static inline int are_real(enum Pixels pixels)
{
    return pixels == REAL_PIXELS || pixels == SHARED_PIXELS;
}

/** Forbid any access to the pictures, unless the pixels are to be real. */
void protect_pictures(enum Pixels pixels);
/** Tell whether an address lies among the pixels that are fed. */
int is_fed_pixel(const void *address);
AVFrame *make_fed_picture(int input, int index, enum Pixels pixels);
AVFrame *make_fed_sound(int input, int index);
/** Add a frame that came out to a checksum, and count it in the outcome. */
uint32_t note_frame(uint32_t crc, const AVFrame *frame, enum Pixels pixels, Outcome *outcome);
uint32_t add_bytes(uint32_t crc, const void *bytes, size_t size);
uint32_t add_pixels(uint32_t crc, const AVFrame *frame);

/* traits_probes.c */

typedef struct Finding {
    int error;   ///< if the graph could not be made, failed, crashed, hung or gave no frame
    int shown;   ///< those of the traits that were asked for which the filter showed
    int claimed; ///< those that ff_gpu_has_trait() gave it
} Finding;

/** Look for a set of traits in the behaviour of a case, in a process of its own. */
Finding probe(const Case *test, int traits);
/** @return NULL for a trait without a probe */
const char *trait_name(int trait);

#endif /* TESTS_API_TRAITS_H */
