/* Sharing a context with FFmpeg's own OpenCL code, or with an application.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "adopted.h"
#include "platform.h"

#if CONFIG_OPENCL
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_opencl.h"

static const AVOpenCLDeviceContext *host_of(const GPUDevice *dev)
{
    return ((const AVHWDeviceContext *)dev->host->data)->hwctx;
}

int ff_gpu_cl_adopt(GPUDevice *dev)
{
    OpenCL *cl = dev->priv;

    cl->context = host_of(dev)->context;
    return ff_gpu_cl_use_device(dev, host_of(dev)->device_id);
}

#endif
