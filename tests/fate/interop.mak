# Tests of hardware frames of any kind, in and out.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(foreach T, named-format two-planes, $(eval GPU_SELF.hardware-kinds-$T = $(call GPU_FROM,interop,$T)))
GPU_SELF.hardware-kinds-decoder = hardware_api decoder

# These rest on substitutes.
ifeq ($(GPU_HOST),9)
$(foreach T, transfers other-filters, $(eval GPU_SELF.hardware-kinds-$T = $(call GPU_FROM,interop,$T)))
endif

$(GPU_API)/hardware_fallback: private GPU_LOADER = -Wl,--wrap=av_gpu_copies_frames_of
GPU_SELF.hardware-host-both-ways = $(call GPU_FROM,interop,both-ways)
ifdef CONFIG_LIBDRM
GPU_SELF.hardware-host-drm = run $(GPU_API)/hardware_fallback drm
endif

# These need one of NVIDIA's GPUs, and the default build.
ifdef NVIDIA
$(foreach T, cuda-in one-context cuda-out decoders rotation vulkan-decoding, \
    $(eval GPU_SELF.nvidia-$T = $(call GPU_FROM,nvidia,$T)))
endif
