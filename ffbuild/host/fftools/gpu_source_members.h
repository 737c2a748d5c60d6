/* Members of InputFilterPriv. Included in FFmpeg's fftools/ffmpeg_filter.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

AVBufferRef *gpu_device; ///< NULL, or the device of the last frame whose download was postponed
int gpu_is_planned;      ///< whether its graph has ever been configured
