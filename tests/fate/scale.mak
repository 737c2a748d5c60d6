# Conversions that libswscale gets wrong.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(foreach T, alpha-plane steep-padding deep-matrix narrow-matrix, \
    $(eval GPU_SELF.scale-intended-$T = run $(GPU_API)/scale_intended $T))
