# The hooks of the twins that draw text. Read by ffbuild/graft.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh

# What an original blends onto a twin's canvas is recorded, in place of the loops after these lines.
edit libavfilter/drawutils.c
before '#include "formats.h"' '#include "gpu/text/canvas.h"'
before 'void ff_blend_rectangle(' 'for (unsigned plane = 0;' \
    'if (!ff_gpu_record_layer(dst, &(GPULayer){ draw, color, nb_comp, alpha, x0, y0, w, h }))'
before 'void ff_blend_mask(' 'for (unsigned plane = 0;' \
    'if (!ff_gpu_record_layer(dst, &(GPULayer){ draw, color, nb_comp, alpha, x0, y0, mask_w, mask_h, mask + xm0, mask_linesize, l2depth }))'
end
