# The test of the graft's short cut in av_dict_copy(). It needs no device.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(eval $(call GPU_TEST,metadata,none,run $(GPU_API)/metadata))
