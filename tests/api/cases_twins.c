/* Finds the maker of random cases for a twin of the families.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avstring.h"
#include "cases.h"

static const struct {
    const char *twins;
    void (*make)(Case *c, const char *twin);
} families[] = {
    { "colorchannelmixer_gpu,colorspace_gpu,curves_gpu,eq_gpu,fade_gpu,haldclut_gpu,hue_gpu,"
      "lut_gpu,lut3d_gpu,lutrgb_gpu,lutyuv_gpu,negate_gpu",
      case_colour },
    { "ass_gpu,drawtext_gpu,subtitles_gpu", case_text },
    { "hstack_gpu,vstack_gpu,xstack_gpu", case_layout },
    { "decimate_gpu", case_decimate },
    { "fieldmatch_gpu", case_fieldmatch },
    { "boxblur_gpu,cas_gpu,deband_gpu,hqdn3d_gpu,nlmeans_gpu", case_noise },
};

void case_of_twin(Case *c, const char *twin)
{
    size_t i = 0;

    while (i < FF_ARRAY_ELEMS(families) && !av_match_name(twin, families[i].twins))
        i++;
    CHECK(i < FF_ARRAY_ELEMS(families) && avfilter_get_by_name(twin));
    families[i].make(c, twin);
}
