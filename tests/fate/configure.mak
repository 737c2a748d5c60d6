# Tests of configure and of the linters' scripts. They need the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later

ifneq ($(wildcard $(AVGPU_ROOT)/configure),)
$(foreach T, optional-package required-package no-sudo download-folder broken-shaderc, \
    $(eval $(call GPU_TEST,configure-$T,none,$(call GPU_FROM,configure,$T) $(AVGPU_ROOT))))
$(foreach T, in-tree out-of-tree over-old-graft newer-copies anchors, \
    $(eval $(call GPU_TEST,packager-$T,none,$(call GPU_FROM,packager,$T) $(AVGPU_ROOT))))
$(foreach T, cycles hook-warnings hook-tidy formatter-version, \
    $(eval $(call GPU_TEST,lint-$T,none,$(call GPU_FROM,lint,$T) $(AVGPU_ROOT))))
endif
