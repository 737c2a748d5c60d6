/* Included among the members of FilterLinkInternal.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

struct GPULink *gpu; ///< NULL unless the link leads to or from a twin
