# Lifetimes and threads.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(foreach T, in-flight outliving many-graphs many-contexts slow-consumer, \
    $(eval GPU_SELF.lifetimes-$T = run $(GPU_API)/lifetimes $T))
$(foreach T, frame-limit interrupt closed-pipe slow-pipe short-branch hardware, \
    $(eval GPU_SELF.lifetimes-$T = $(call GPU_FROM,lifetimes,$T)))
$(foreach T, graphs contexts, $(eval GPU_SELF.threads-$T = run $(GPU_API)/threads $T))
