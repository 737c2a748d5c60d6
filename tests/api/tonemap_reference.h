/* What tonemap_gpu must do to PQ and HLG video, as doc/tonemap.md states it, in doubles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_TONEMAP_REFERENCE_H
#define TESTS_API_TONEMAP_REFERENCE_H

#include "libavutil/frame.h"

typedef struct ToneSettings {
    const char *curve;
    double param; ///< NAN for the default
    double desat;
    double peak_nits;
} ToneSettings;

/**
 * Compute one component of the output, as samples that are not rounded. Free them with av_free().
 *
 * @param out gives the output's format and labels
 */
double *tone_reference(const ToneSettings *settings, const AVFrame *out, const AVFrame *in,
                       int component);

#endif /* TESTS_API_TONEMAP_REFERENCE_H */
