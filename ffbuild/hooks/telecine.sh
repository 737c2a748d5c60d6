# The hooks of decimate_gpu and fieldmatch_gpu. Read by ffbuild/graft.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh

edit libavfilter/vf_decimate.c
before '#define INPUT_MAIN' '#include "vf_decimate_gpu.h"'
before 'dm->queue[dm->fid].frame = in;' 'ff_gpu_decimate_vacate(&dm->queue[dm->fid].frame);'
before 'dm->clean_src[dm->fid] = in;' 'ff_gpu_decimate_vacate(&dm->clean_src[dm->fid]);'
before 'calc_diffs(dm, ' \
    'if (!ff_gpu_decimate_compare(ctx, prv, in, &dm->queue[dm->fid].maxbdiff, &dm->queue[dm->fid].totdiff))'
before '/* we have a complete cycle' 'ff_gpu_decimate_collect(ctx);'
before '/* metrics debug */' 'ff_gpu_decimate_collect(ctx);'
end

edit libavfilter/vf_fieldmatch.c
before '} FieldMatchContext;' '#include "gpu_fieldmatch_members.h"'
before 'static int get_field_base(' '#include "gpu_fieldmatch.h"'
before 'static int compare_fields(' 'for (plane = 0; ' \
    'if (!gpu_load_sums(fm, match1, match2, (uint64_t *[]){ &accumPc, &accumPm, &accumPml, &accumNc, &accumNm, &accumNml }))'
before '*create_weave_frame(' 'if (match == mC)' \
    'if (fm->gpu_twin && match != mC) return gpu_weave(ctx, match, field, prv, src, nxt, input);'
before 'LOAD_COMB(m1);' 'gpu_load_combs(fm, combs, m1, m2);'
before '/* debug mode: we generate' 'if ((ret = gpu_measure(ctx, field, fxo[mP], &outl)) < 0) return ret;'
before 'combs[i] = calc_combed_score(' 'if (!gpu_load_combs(fm, combs, i, i))'
before 'fm->lastscdiff = luma_abs_diff(' 'if (!gpu_load_next_change(fm))'
before 'static int activate(' '#include "gpu_fieldmatch_end.h"'
before 'static int activate(' 'if (ret < 0) {' \
    'if (ret >= 0 && gpu_has_ended_unpaired(ctx)) return gpu_await_partner(ctx);'
end
