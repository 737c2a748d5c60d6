/* The bus alone, through OpenCL: transfers between pinned and device memory, both ways at once.
 * usage: ceiling-opencl BYTES-UP BYTES-DOWN     for each frame
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "progress.h"

#define IN_FLIGHT 4

typedef struct Lane {
    size_t size;
    cl_command_queue queue;
    cl_mem device[IN_FLIGHT];
    void *host[IN_FLIGHT];
    cl_event done[IN_FLIGHT];
} Lane;

static cl_device_id find_device(void)
{
    cl_platform_id platforms[16];
    cl_device_id device;
    cl_uint count;

    CHECK(!clGetPlatformIDs(16, platforms, &count));
    for (cl_uint i = 0; i < count && i < 16; i++)
        if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL))
            return device;
    CHECK(!clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    return device;
}

static void open_lane(Lane *lane, cl_context context, cl_device_id device, size_t size)
{
    lane->size = size;
    CHECK(lane->queue = clCreateCommandQueue(context, device, 0, NULL));
    for (int i = 0; i < IN_FLIGHT; i++) {
        cl_mem pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, size, NULL, NULL);

        CHECK(pinned && (lane->device[i] = clCreateBuffer(context, 0, size, NULL, NULL)));
        CHECK(lane->host[i] =
                  clEnqueueMapBuffer(lane->queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                     size, 0, NULL, NULL, NULL));
    }
}

int main(int argc, char **argv)
{
    cl_device_id device = find_device();
    cl_context context  = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    Lane lanes[2] = { { 0 } }, *up = &lanes[0], *down = &lanes[1];

    CHECK(argc == 3 && context);
    open_lane(up, context, device, strtoul(argv[1], NULL, 10));
    open_lane(down, context, device, strtoul(argv[2], NULL, 10));
    for (long frame = 0; progress(frame - IN_FLIGHT); frame++) {
        const long i = frame % IN_FLIGHT;

        for (Lane *lane = up; lane <= down && frame >= IN_FLIGHT; lane++)
            CHECK(!clWaitForEvents(1, &lane->done[i]) && !clReleaseEvent(lane->done[i]));
        CHECK(!clEnqueueWriteBuffer(up->queue, up->device[i], CL_FALSE, 0, up->size, up->host[i], 0,
                                    NULL, &up->done[i]));
        CHECK(!clEnqueueReadBuffer(down->queue, down->device[i], CL_FALSE, 0, down->size,
                                   down->host[i], 0, NULL, &down->done[i]));
        CHECK(!clFlush(up->queue) && !clFlush(down->queue));
    }
    CHECK(!clFinish(up->queue) && !clFinish(down->queue));
    return 0;
}
