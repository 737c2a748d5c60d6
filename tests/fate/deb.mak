# Tests of "make deb". They need the checkout.
# SPDX-License-Identifier: LGPL-2.1-or-later

ifneq ($(wildcard $(AVGPU_ROOT)/configure),)
$(foreach T, layout without-vulkan refusals, \
    $(eval $(call GPU_TEST,deb-$T,none,$(call GPU_FROM,deb,$T) $(AVGPU_ROOT))))
endif
