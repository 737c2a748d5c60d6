# Tests of the switch, which needs FFmpeg 9.0.
# SPDX-License-Identifier: LGPL-2.1-or-later

ifeq ($(GPU_HOST),9)
$(foreach T, rotated modes commands conversions refusal no-driver software auto auto-pinned auto-length \
        auto-gives-way, \
    $(eval GPU_SELF.switch-$T = $(call GPU_FROM,switch,$T)))
$(foreach T, precedence identity consent context, $(eval GPU_SELF.switch-api-$T = run $(GPU_API)/switch $T))
else
$(eval $(call GPU_TEST,switch-older-host,$(firstword $(GPU_BACKENDS)),$(call GPU_FROM,switch,older-host)))
endif
