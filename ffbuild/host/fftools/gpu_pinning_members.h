/* Included among the members of Decoder.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

_Atomic(struct AVGPUContext *) gpu_consumer; ///< a reference to the first that uploads its frames
atomic_int gpu_nb_unplanned; ///< the inputs that it feeds in graphs that have yet to be configured
atomic_int gpu_can_pin;      ///< whether it has asked for a frame that pinned memory would suit
