/* Included among the members of InputFilterOptions.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

int64_t gpu_duration;        ///< of what will be read, in AV_TIME_BASE units; INT64_MAX if unknown
struct Decoder *gpu_decoder; ///< NULL for an input that another graph feeds
