/* Included among the members of FFFilterGraph.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

struct GPUGraph *gpu; ///< NULL unless the graph has twins
