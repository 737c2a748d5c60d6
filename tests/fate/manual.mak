# Tests of the manual: its commands, on the first back end only, its messages and its links.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(eval $(call GPU_TEST,manual-commands,$(firstword $(GPU_BACKENDS)),$(call GPU_FROM,manual,commands) $(AVGPU_ROOT)))
$(foreach T, messages links, \
    $(eval $(call GPU_TEST,manual-$T,none,$(call GPU_FROM,manual,$T) $(AVGPU_ROOT))))
