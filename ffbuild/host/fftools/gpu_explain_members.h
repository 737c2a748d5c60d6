/* Included among the members of FilterGraph.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

char *gpu_explanation;
