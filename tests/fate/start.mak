# Tests of a job's start: opening the device early, and decoding into its pinned memory.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(foreach T, same-frames budget reuse isolation, $(eval GPU_SELF.decoder-$T = run $(GPU_API)/decoder $T))

ifeq ($(GPU_HOST),9)
$(foreach T, staging opens-early opens-no-other messages, \
    $(eval GPU_SELF.start-$T = $(call GPU_FROM,start,$T)))
endif
