# Tests of how configure chooses an FFmpeg. They need the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later

ifneq ($(wildcard $(AVGPU_ROOT)/ffbuild/source.sh),)
$(eval $(call GPU_TEST,hosts-fallback,none,$(call GPU_FROM,hosts,fallback) $(AVGPU_ROOT)))
$(eval $(call GPU_TEST,hosts-refusals,none,$(call GPU_FROM,hosts,refusals) $(AVGPU_ROOT)))
endif
