# The hooks of hstack_gpu, vstack_gpu and xstack_gpu. Read by ffbuild/graft.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh

edit libavfilter/vf_stack.c
before 'static int process_frame(' '#include "gpu_stack.h"'
before 'static int process_frame(' 'if (s->fillcolor_enable)' \
    'if (ff_gpu_is_handle(in[0])) return ff_gpu_stack_send(ctx, in, out, &s->draw, &s->color);'
end
