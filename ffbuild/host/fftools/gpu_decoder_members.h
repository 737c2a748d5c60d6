/* Members of DecoderPriv. Included in FFmpeg's fftools/ffmpeg_dec.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

atomic_int gpu_must_download; ///< set by a graph that has had to download one of its frames
