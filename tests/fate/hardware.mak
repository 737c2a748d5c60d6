# Tests of hardware frames that not every driver has, or that have odd sizes.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_SELF.hardware-two-planes          = hardware_two_planes
GPU_SELF.hardware-two-planes-surfaces = hardware_two_planes_surfaces
GPU_SELF.hardware-odd-planar          = hardware_odd_sizes yuv420p
GPU_SELF.hardware-odd-two-planes      = hardware_odd_sizes nv12
