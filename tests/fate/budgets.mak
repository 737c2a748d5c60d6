# Tests of the memory that graphs take.
# SPDX-License-Identifier: LGPL-2.1-or-later

$(foreach T, late-join eight-graphs large-frames scratch partners, \
    $(eval GPU_SELF.budgets-$T = run $(GPU_API)/budgets $T))
