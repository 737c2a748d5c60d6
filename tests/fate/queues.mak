# Tests of the ways in which frames reach a device, and stay there.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_SELF.context-uploads = run $(GPU_API)/context uploads
GPU_SELF.soak            = run $(GPU_API)/soak 48 32 60
GPU_SELF.hardware-second-input = hardware_api second-input

ifeq ($(AVGPU_VULKAN),yes)
$(eval $(call GPU_TEST,vulkan-own-device,vulkan,eval "need_hardware && run $(GPU_API)/own_vulkan"))
endif
