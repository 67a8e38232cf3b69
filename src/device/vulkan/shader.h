// The compute shader around an emitted kernel, and what the host must bind and push for it.

#pragma once

#include "device/vulkan/context.h"
#include "emit/glsl.h"

// All but the first are storage buffers.
enum {
    VULKAN_BINDING_UNIFORMS,      // a uniform buffer, which a GPU reads as cheaply as a constant
    VULKAN_BINDING_MANY_UNIFORMS, // the same words, for a kernel that has more than that can hold
    VULKAN_BINDING_TABLES,
    VULKAN_BINDING_STATUS,
    VULKAN_BINDING_OUTPUT,
    VULKAN_BINDING_IMAGES,
    VULKAN_BINDING_COUNT = VULKAN_BINDING_IMAGES + IR_MAX_IMAGES,
};
static_assert(VULKAN_BINDING_COUNT == 1 + VULKAN_STORAGE_BUFFERS, "adapters are chosen by this count");

enum { VULKAN_TILE_SHIFT = 6 }; // a workgroup is a tile of 64 pixels

typedef struct VulkanPushConstants {
    int32_t width, height;
    uint32_t width_shift; // log2 of a tile's width
    uint32_t first_row, row_stride, row_count;
    int32_t shapes[IR_MAX_IMAGES][3]; // width, height and channels
} VulkanPushConstants;
static_assert(sizeof(VulkanPushConstants) <= 128, "Vulkan promises no more");

typedef struct VulkanStatus {
    IrSiteId fault;
    uint32_t cut_short; // whether a software driver ended loops early
} VulkanStatus;

// The bytes that VULKAN_BINDING_UNIFORMS spans.
uint32_t vulkan_uniform_range(const VulkanAdapter *adapter);

const char *vulkan_shader_text(Arena *arena, const VulkanAdapter *adapter, const EmittedKernel *kernel,
                               uint32_t channels);
