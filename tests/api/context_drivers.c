/* Devices unlike those at hand. The linker sends dlsym() here, so that the real drivers' answers
 * can be changed on their way to the library.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdatomic.h>

#include "avgpu_config.h"
#include "libavutil/avstring.h"
#include "harness.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name);
/* NOLINTEND(bugprone-reserved-identifier) */

#define VENDOR_AMD    0x1002
#define VENDOR_NVIDIA 0x10DE

static char logged[4096];

static void keep_warnings(void *object, int level, const char *format, va_list arguments)
{
    const size_t length = strlen(logged);

    if (level > AV_LOG_WARNING)
        return;
    vsnprintf(logged + length, sizeof(logged) - length, format, arguments);
    fputs(logged + length, stderr);
}

#if AVGPU_VULKAN
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

static struct {
    uint32_t vendor; ///< if not 0, every device is an integrated GPU of this vendor
    int uncached;
    int lacks_rounding;
    atomic_int modules, rounding_modules;

    PFN_vkGetInstanceProcAddr lookup;
    PFN_vkGetPhysicalDeviceProperties properties;
    PFN_vkGetPhysicalDeviceProperties2 properties2;
    PFN_vkGetPhysicalDeviceMemoryProperties memory;
    PFN_vkCreateShaderModule create_module;
} vulkan;

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties)
{
    vulkan.properties(device, properties);
    if (vulkan.vendor) {
        properties->vendorID   = vulkan.vendor;
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    }
}

static void get_properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties)
{
    vulkan.properties2(device, properties);
    for (VkBaseOutStructure *next = properties->pNext; next; next = next->pNext)
        if (vulkan.lacks_rounding &&
            next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES)
            ((VkPhysicalDeviceVulkan12Properties *)next)->shaderRoundingModeRTEFloat32 = VK_FALSE;
}

static void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory)
{
    vulkan.memory(device, memory);
    for (uint32_t i = 0; vulkan.uncached && i < memory->memoryTypeCount; i++)
        memory->memoryTypes[i].propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
}

/** The numbers are those of the SPIR-V specification. */
static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    const uint32_t *end = info->pCode + info->codeSize / 4;
    int capabilities = 0, extensions = 0, modes = 0;

    for (const uint32_t *word = info->pCode + 5; word < end; word += *word >> 16) {
        const int opcode = *word & 0xFFFF;

        capabilities += opcode == 17 && word[1] == 4467;
        extensions += opcode == 10 && !strcmp((const char *)&word[1], "SPV_KHR_float_controls");
        modes += opcode == 16 && word[2] == 4462 && word[3] == 32;
    }
    CHECK(modes <= 1 && capabilities == modes && extensions == modes);
    vulkan.modules++;
    vulkan.rounding_modules += modes;
    return vulkan.create_module(device, info, allocator, module);
}

#define DIVERT(function, real, replacement)                                                        \
    if (!strcmp(name, #function)) {                                                                \
        vulkan.real = (PFN_##function)found;                                                       \
        return (PFN_vkVoidFunction)(replacement);                                                  \
    }

static PFN_vkVoidFunction lookup(VkInstance instance, const char *name)
{
    const PFN_vkVoidFunction found = vulkan.lookup(instance, name);

    DIVERT(vkGetPhysicalDeviceProperties, properties, get_properties)
    DIVERT(vkGetPhysicalDeviceProperties2, properties2, get_properties2)
    DIVERT(vkGetPhysicalDeviceMemoryProperties, memory, get_memory)
    DIVERT(vkCreateShaderModule, create_module, create_module)
    return found;
}

static void test_uncached(void)
{
    AVGPUContext *gpu = open_device();
    AVBufferRef *pinned;

    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED) > 0);
    av_gpu_unref(&gpu);

    vulkan.uncached = 1;
    gpu             = open_device();
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED) == 0);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_DEVICE) > 0);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, 4096, &pinned) >= 0);
    av_buffer_unref(&pinned);
    av_gpu_unref(&gpu);
}

extern const AVGPUKernel *const ff_gpu_kernels[];

static void build_one_kernel(void)
{
    AVGPUContext *gpu = open_device();
    AVGPUProgram *program;

    CHECK(av_gpu_register(gpu, ff_gpu_kernels) >= 0);
    CHECK(av_gpu_program_get(gpu, ff_gpu_kernels[0]->name, 0, &program) >= 0);
    CHECK(av_gpu_program_wait(program) >= 0);
    av_gpu_unref(&gpu);
}

static void test_rounding_mode(void)
{
    const char *warning;

    CHECK(!setenv("AVGPU_UPLOAD", "shader", 1));
    build_one_kernel();
    CHECK(vulkan.modules == 2 && vulkan.rounding_modules == 2 && !*logged);

    vulkan.lacks_rounding = 1;
    build_one_kernel();
    CHECK(vulkan.modules == 4 && vulkan.rounding_modules == 2);
    warning = strstr(logged, "shaderRoundingModeRTEFloat32");
    CHECK(warning && !strstr(warning + 1, "shaderRoundingModeRTEFloat32"));
}
#endif

#if AVGPU_OPENCL
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

static struct {
    cl_uint vendor; ///< if not 0, every device has this vendor and type, and memory of its own
    cl_device_type type;
    int truncates;

    __typeof__(clGetDeviceInfo) *device_info;
} opencl;

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_ret)
{
    const cl_int status = opencl.device_info(device, name, size, value, size_ret);

    if (opencl.truncates && name == CL_DEVICE_SINGLE_FP_CONFIG)
        memcpy(value, &(cl_device_fp_config){ CL_FP_ROUND_TO_ZERO }, sizeof(cl_device_fp_config));
    if (opencl.vendor && name == CL_DEVICE_VENDOR_ID)
        memcpy(value, &opencl.vendor, sizeof(opencl.vendor));
    if (opencl.vendor && name == CL_DEVICE_TYPE)
        memcpy(value, &opencl.type, sizeof(opencl.type));
    if (opencl.vendor && name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        memset(value, 0, sizeof(cl_bool));
    return status;
}

static void test_truncating(void)
{
    AVGPUContext *gpu = open_device();

    av_gpu_unref(&gpu);
    opencl.truncates = 1;
    CHECK(av_gpu_open(&gpu, NULL, NULL) == AVERROR(ENODEV));
    CHECK(strstr(logged, "CL_FP_ROUND_TO_NEAREST"));
}
#endif

#if AVGPU_VULKAN && AVGPU_OPENCL
/** Both opening "auto" and the list of devices must pick an API. */
static void check_picked(const char *api)
{
    AVDictionary **list;
    AVGPUContext *gpu;
    int picked = 0;

    CHECK(av_gpu_open(&gpu, NULL, NULL) >= 0);
    CHECK(av_strstart(av_gpu_device_name(gpu), api, NULL));
    av_gpu_unref(&gpu);

    CHECK(av_gpu_list_devices(&list, NULL) > 0);
    for (AVDictionary **entry = list; *entry; entry++) {
        const AVDictionaryEntry *is_auto = av_dict_get(*entry, "auto", NULL, 0);

        if (is_auto && !strcmp(is_auto->value, "1")) {
            CHECK(!strcmp(av_dict_get(*entry, "api", NULL, 0)->value, api));
            picked++;
        }
    }
    CHECK(picked == 1);
    av_gpu_free_device_list(&list);
}

static void test_ranking(void)
{
    AVGPUContext *gpu;

    /* Without one of the two, this says so in the way that makes the test a skip. */
    CHECK(!setenv("AVGPU_DEVICE", "vulkan", 1));
    gpu = open_device();
    av_gpu_unref(&gpu);
    CHECK(!setenv("AVGPU_DEVICE", "opencl", 1));
    gpu = open_device();
    av_gpu_unref(&gpu);

    CHECK(!setenv("AVGPU_DEVICE", "auto", 1));
    vulkan.vendor = VENDOR_AMD;
    opencl.vendor = VENDOR_NVIDIA;
    opencl.type   = CL_DEVICE_TYPE_GPU;
    check_picked("opencl");

    opencl.vendor = VENDOR_AMD; /* the same chip, whose OpenCL driver hides that it is integrated */
    check_picked("vulkan");

    opencl.vendor = VENDOR_NVIDIA;
    opencl.type   = CL_DEVICE_TYPE_ACCELERATOR;
    check_picked("vulkan");
}
#endif

void *__wrap_dlsym(void *library, const char *name) /* NOLINT(bugprone-reserved-identifier) */
{
    void *found = __real_dlsym(library, name);

#if AVGPU_VULKAN
    if (found && !strcmp(name, "vkGetInstanceProcAddr")) {
        vulkan.lookup = found;
        return lookup;
    }
#endif
#if AVGPU_OPENCL
    if (found && !strcmp(name, "clGetDeviceInfo")) {
        opencl.device_info = found;
        return get_device_info;
    }
#endif
    return found;
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
#if AVGPU_VULKAN
        { "uncached", test_uncached },
        { "rounding-mode", test_rounding_mode },
#endif
#if AVGPU_OPENCL
        { "truncating", test_truncating },
#endif
#if AVGPU_VULKAN && AVGPU_OPENCL
        { "ranking", test_ranking },
#endif
    };

    av_log_set_callback(keep_warnings);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}
