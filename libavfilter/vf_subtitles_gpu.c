/* The twins of ass and subtitles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config_components.h"
#include "gpu/text/render.h"

#if CONFIG_ASS_GPU_FILTER
GPU_TWIN(ass, "Draw ASS subtitles", GPU_TEXT_DEFINITION, .cost = 0.7f);
#endif

#if CONFIG_SUBTITLES_GPU_FILTER
GPU_TWIN(subtitles, "Draw text subtitles", GPU_TEXT_DEFINITION, .cost = 0.7f);
#endif
