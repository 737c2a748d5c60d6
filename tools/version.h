/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TOOLS_GPU_VERSION_H
#define TOOLS_GPU_VERSION_H

/** ffbuild/dist reads this line too. */
#define AVGPU_VERSION "0.1.0"

#endif /* TOOLS_GPU_VERSION_H */
