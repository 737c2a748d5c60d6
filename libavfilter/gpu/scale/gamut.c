/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gamut.h"

#define DEPTH 16

Picture ff_gpu_scale_colour_planes(ScaleSteps *steps, const Picture *model)
{
    const Plane shape = model->c[0].plane;
    Picture picture   = *model;

    for (int i = 0; i < 3; i++)
        picture.c[i] = ff_gpu_steps_scratch(steps, shape.width, shape.height, DEPTH);
    return picture;
}

void ff_gpu_scale_convert_xyz(ScaleSteps *steps, const SwsGPUXYZ *how, const Picture *dst,
                              const Picture *src)
{
    const int spare_bits = DEPTH - SWS_GPU_XYZ_BITS;
    const int decode     = ff_gpu_steps_add_numbers(steps, how->decode, 1 << SWS_GPU_XYZ_BITS);
    Mix mix              = { .shift = SWS_GPU_XYZ_BITS, .ramp_size = 1 << DEPTH };
    int32_t *encode      = ff_gpu_steps_add_words(steps, mix.ramp_size, &mix.ramp);

    for (int i = 0; encode && i < mix.ramp_size; i++)
        encode[i] = how->encode[i] << spare_bits;
    for (int j = 0; j < 3; j++) {
        Component high_bits = src->c[j];

        high_bits.depth = SWS_GPU_XYZ_BITS;
        high_bits.shift = spare_bits;
        mix.terms[j]    = (MixTerm){ ff_gpu_steps_plain(steps, high_bits), SAMPLE_EACH, 0, decode };
    }
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            mix.terms[j].gain = how->gains[i][j];
        ff_gpu_steps_mix(steps, dst->c[i], &mix);
    }
}

Picture ff_gpu_scale_map_colours(const Conversion *conversion, const Picture *src)
{
    ScaleSteps *steps = conversion->steps;
    const Picture dst = ff_gpu_scale_colour_planes(steps, src);
    Component rgb[3];

    for (int i = 0; i < 3; i++)
        rgb[i] = ff_gpu_steps_plain(steps, src->c[i]);
    for (int i = 0; i < 3; i++)
        ff_gpu_steps_look_up(steps, dst.c[i], rgb, conversion->cube, i);
    return dst;
}
