/* The table of the OpenCL back end.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "adopted.h"
#include "buffer.h"
#include "device.h"
#include "job.h"
#include "platform.h"
#include "program.h"

const GPUBackend ff_gpu_opencl = {
    .name      = "opencl",
    .advice    = "the loader (ocl-icd-libopencl1) and your GPU's OpenCL driver; pocl-opencl-icd "
                 "covers machines without a GPU",
    .priv_size = sizeof(OpenCL),
    /* The driver copies images with engines that can run beside the kernels. */
    .import_queue      = GPU_UPLOAD,
    .export_queue      = GPU_DOWNLOAD,
    .submits_in_series = 1,
    .probe             = ff_gpu_cl_probe,
#if CONFIG_OPENCL
    .adopt = ff_gpu_cl_adopt,
#endif
    .open          = ff_gpu_cl_open,
    .idle          = ff_gpu_cl_idle,
    .close         = ff_gpu_cl_close,
    .alloc         = ff_gpu_cl_alloc,
    .import_memory = ff_gpu_cl_import_memory,
    .free          = ff_gpu_cl_free,
    .program_build = ff_gpu_cl_program_build,
    .program_free  = ff_gpu_cl_program_free,
    .submit        = ff_gpu_cl_submit,
    .poll          = ff_gpu_cl_poll,
    .wait          = ff_gpu_cl_wait,
    .retire        = ff_gpu_cl_retire,
    .batch_free    = ff_gpu_cl_batch_free,
};
