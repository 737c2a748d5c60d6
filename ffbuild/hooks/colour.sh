# Part of ffbuild/graft: the originals whose twins read coefficients from their private contexts.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh

edit libavfilter/vf_hue.c
append '#include "gpu_hue.h"'
end

edit libavfilter/vf_colorspace.c
append '#include "gpu_colorspace.h"'
end
