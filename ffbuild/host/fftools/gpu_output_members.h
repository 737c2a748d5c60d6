/* Included among the members of OutputFilterPriv.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

int gpu_wants_software;
