/* Conversions between colour spaces, which work on RGB or XYZ of 16 bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_GAMUT_H
#define AVFILTER_GPU_SCALE_GAMUT_H

#include "conversion.h"

/** Get scratch planes for the three colours of a picture. Its alpha stays where it is. */
Picture ff_gpu_scale_colour_planes(ScaleSteps *steps, const Picture *model);

/** Convert XYZ to RGB or back, into plain planes. */
void ff_gpu_scale_convert_xyz(ScaleSteps *steps, const SwsGPUXYZ *how, const Picture *dst,
                              const Picture *src);

/** Send R, G and B through the conversion's table of colours. Alpha stays as it is. */
Picture ff_gpu_scale_map_colours(const Conversion *conversion, const Picture *src);

#endif /* AVFILTER_GPU_SCALE_GAMUT_H */
