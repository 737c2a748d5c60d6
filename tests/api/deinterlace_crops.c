/* Cuts examples for training from fields, with the reference of deinterlace_gpu. Only
 * training/reference.py calls it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "deinterlace_reference.h"

/** A rectangle of missing samples. It may reach beyond the plane, whose edge then repeats. */
typedef struct Crop {
    int left, top, width, rows; ///< top and rows count only the missing rows
} Crop;

/** The network's inputs for a sample, and what it should add to the cubic estimate. */
typedef struct Example {
    Inputs inputs;
    int16_t correction; ///< in 16ths
    int16_t is_still;   ///< then the network has no say
} Example;

void cut_crop(const Window *w, const Motion *motion, int nb_terms, const uint16_t *truth,
              const Crop *crop, Example *examples);

void cut_crop(const Window *w, const Motion *motion, int nb_terms, const uint16_t *truth,
              const Crop *crop, Example *examples)
{
    const int missing_rows = (w->height + w->parity) / 2;

    for (int i = 0; i < crop->width * crop->rows; i++) {
        const int x   = clamp(crop->left + i % crop->width, 0, w->width - 1);
        const int row = clamp(crop->top + i / crop->width, 0, missing_rows - 1);
        const int y   = 2 * row + !w->parity;

        gather_inputs(w, motion, nb_terms, x, y, &examples[i].inputs);
        examples[i].correction = (int16_t)(16 * truth[y * w->width + x] - cubic_estimate(w, x, y));
        examples[i].is_still   = (int16_t)is_still(w, x, y);
    }
}
