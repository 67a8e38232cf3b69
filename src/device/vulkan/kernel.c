// Turns IR into compute pipelines. Desktop drivers keep compiled shaders on disk themselves, so there is no
// pipeline cache here.

#include "base/pool.h"
#include "device/vulkan/device.h"
#include "device/vulkan/shader.h"
#include "front/glslang.h"

#include <stdlib.h>

// About as many tiles of a large kernel as a GPU works on at once.
enum { DISCRETE_TILES = 2048, OTHER_TILES = 256 };

bool vulkan_create_layouts(VulkanDevice *device, IsomarchError *error) {
    const VulkanContext *context = &device->context;
    VkDescriptorSetLayoutBinding bindings[VULKAN_BINDING_COUNT];
    for (uint32_t i = 0; i < VULKAN_BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){.binding = i,
                                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                     .descriptorCount = 1,
                                                     .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    bindings[VULKAN_BINDING_UNIFORMS].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = VULKAN_BINDING_COUNT,
                                           .pBindings = bindings};
    VkPushConstantRange range = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                 .size = sizeof(VulkanPushConstants)};
    VkPipelineLayoutCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &device->set_layout,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &range};
    VkResult result =
        context->api.CreateDescriptorSetLayout(context->logical, &set, nullptr, &device->set_layout);
    if (!result)
        result =
            context->api.CreatePipelineLayout(context->logical, &pipeline, nullptr, &device->pipeline_layout);
    return vulkan_check(result, "starting", error);
}

void vulkan_destroy_layouts(VulkanDevice *device) {
    const VulkanContext *context = &device->context;
    context->api.DestroyPipelineLayout(context->logical, device->pipeline_layout, nullptr);
    context->api.DestroyDescriptorSetLayout(context->logical, device->set_layout, nullptr);
}

static bool create_pipeline(const VulkanDevice *device, Arena *arena, const char *text, VkPipeline *pipeline,
                            IsomarchError *error) {
    const VulkanContext *context = &device->context;
    size_t word_count;
    const uint32_t *words = front_compile_compute(arena, text, &word_count, error);
    if (!words) return false;
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = word_count * sizeof *words,
                                     .pCode = words};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = device->pipeline_layout};
    VkResult result = context->api.CreateShaderModule(context->logical, &code, nullptr, &info.stage.module);
    if (!result) {
        result = context->api.CreateComputePipelines(context->logical, VK_NULL_HANDLE, 1, &info, nullptr,
                                                     pipeline);
        context->api.DestroyShaderModule(context->logical, info.stage.module, nullptr);
    }
    return vulkan_check(result, "compiling a kernel", error);
}

static bool upload_tables(VulkanDevice *device, VulkanKernel *kernel, IrTable tables, IsomarchError *error) {
    return !tables.count || (vulkan_buffer_reserve(&device->context, &kernel->tables, VULKAN_ON_DEVICE,
                                                   tables.count * sizeof(IrWord), error) &&
                             vulkan_upload(device, &kernel->tables, tables.words, error));
}

static DeviceKernel *create_kernel(VulkanDevice *device, const IrFunction *function, IsomarchError *error) {
    VulkanKernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) {
        error_set(error, "out of memory");
        return nullptr;
    }
    const VulkanAdapter *adapter = &device->context.adapter;
    bool discrete = adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    Arena arena = {};
    EmittedKernel emitted = emit_kernel(&arena, function, EMIT_LOADS);
    *kernel = (VulkanKernel){.uniform_count = emitted.uniform_count,
                             .channels = function->output_count,
                             .pace = {.least_tiles = discrete ? DISCRETE_TILES : OTHER_TILES}};
    const char *text = vulkan_shader_text(&arena, adapter, &emitted, kernel->channels);
    bool made = create_pipeline(device, &arena, text, &kernel->pipeline, error) &&
                upload_tables(device, kernel, emitted.tables, error);
    arena_free(&arena);
    if (made) return (DeviceKernel *)kernel;
    vulkan_destroy_kernel(&device->base, (DeviceKernel *)kernel);
    return nullptr;
}

typedef struct Batch {
    VulkanDevice *device;
    const IrFunction *const *functions;
    DeviceKernel **kernels;
    IsomarchError *errors;
} Batch;

static void create_in_batch(void *context, size_t index) {
    Batch *batch = context;
    batch->kernels[index] = create_kernel(batch->device, batch->functions[index], &batch->errors[index]);
}

bool vulkan_create_kernels(Device *base, const IrFunction *const *functions, size_t count,
                           DeviceKernel **kernels, IsomarchError *error) {
    VulkanDevice *device = (VulkanDevice *)base;
    // A pool of its own, so that one scene's compile never waits for another's.
    Pool *pool = pool_create(count > 1 ? device->threads : 1);
    if (!pool) return error_set(error, "cannot start threads");
    Arena arena = {};
    Batch batch = {device, functions, kernels, ARENA_NEW(&arena, IsomarchError, count)};
    pool_run(pool, create_in_batch, &batch, count);
    pool_destroy(pool);
    size_t made = 0;
    while (made < count && kernels[made]) made++;
    if (made < count) {
        *error = batch.errors[made];
        for (size_t i = 0; i < count; i++) {
            vulkan_destroy_kernel(base, kernels[i]);
            kernels[i] = nullptr;
        }
    }
    arena_free(&arena);
    return made == count;
}

void vulkan_destroy_kernel(Device *base, DeviceKernel *handle) {
    const VulkanContext *context = &((VulkanDevice *)base)->context;
    VulkanKernel *kernel = (VulkanKernel *)handle;
    if (!kernel) return;
    context->api.DestroyPipeline(context->logical, kernel->pipeline, nullptr);
    vulkan_buffer_destroy(context, &kernel->tables);
    free(kernel);
}
