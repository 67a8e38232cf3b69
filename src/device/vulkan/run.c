// Runs dispatches. Each is a grid of tiles, and a slice is some rows of that grid. A submission takes as many
// slices as pace.h allows, so a quick frame is one submission and a slow one is many short ones.

#include "device/vulkan/device.h"
#include "device/vulkan/shader.h"

#include <assert.h>

static const char DOING[] = "running a kernel";

typedef struct Grid {
    uint32_t width_shift, columns, rows;
} Grid;

typedef struct Slice {
    VulkanKernel *kernel;
    const VulkanImage *output;
    DeviceImage *const *images;
    Grid grid;
    uint32_t first_row, rows;
} Slice;

typedef struct Submission {
    Slice slices[VULKAN_MAX_SLICES];
    uint32_t count;
} Submission;

// Where the next slice begins.
typedef struct Position {
    size_t dispatch;
    uint32_t row;
} Position;

static VkResult create_descriptor_sets(VulkanDevice *device) {
    const VulkanContext *context = &device->context;
    VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VULKAN_MAX_SLICES},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VULKAN_MAX_SLICES * VULKAN_STORAGE_BUFFERS}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = VULKAN_MAX_SLICES,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    VkResult result =
        context->api.CreateDescriptorPool(context->logical, &pool, nullptr, &device->descriptor_pool);
    if (result) return result;
    VkDescriptorSetLayout layouts[VULKAN_MAX_SLICES];
    for (int i = 0; i < VULKAN_MAX_SLICES; i++) layouts[i] = device->set_layout;
    VkDescriptorSetAllocateInfo sets = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = device->descriptor_pool,
                                        .descriptorSetCount = VULKAN_MAX_SLICES,
                                        .pSetLayouts = layouts};
    return context->api.AllocateDescriptorSets(context->logical, &sets, device->sets);
}

bool vulkan_create_run_state(VulkanDevice *device, IsomarchError *error) {
    const VulkanContext *context = &device->context;
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = VULKAN_MAX_SLICES + 1};
    VkResult result = context->api.CreateQueryPool(context->logical, &queries, nullptr, &device->timestamps);
    if (!result) result = create_descriptor_sets(device);
    return vulkan_check(result, "starting", error) &&
           vulkan_buffer_reserve(context, &device->status, VULKAN_ON_DEVICE, sizeof(VulkanStatus), error) &&
           vulkan_buffer_reserve(context, &device->status_on_host, VULKAN_ON_HOST, sizeof(VulkanStatus),
                                 error);
}

void vulkan_destroy_run_state(VulkanDevice *device) {
    const VulkanContext *context = &device->context;
    vulkan_buffer_destroy(context, &device->uniforms);
    vulkan_buffer_destroy(context, &device->status);
    vulkan_buffer_destroy(context, &device->status_on_host);
    context->api.DestroyDescriptorPool(context->logical, device->descriptor_pool, nullptr);
    context->api.DestroyQueryPool(context->logical, device->timestamps, nullptr);
}

// Square tiles keep a subgroup's rays together; flatter ones keep its lanes busy on an image of few rows.
static Grid grid_of(const VulkanImage *image) {
    uint32_t height_shift = VULKAN_TILE_SHIFT / 2;
    while (image->height < 1 << height_shift) height_shift--;
    uint32_t width_shift = VULKAN_TILE_SHIFT - height_shift;
    return (Grid){.width_shift = width_shift,
                  .columns = (((uint32_t)image->width - 1) >> width_shift) + 1,
                  .rows = (((uint32_t)image->height - 1) >> height_shift) + 1};
}

static uint64_t tiles_of(const Slice *slice) { return (uint64_t)slice->rows * slice->grid.columns; }

// Takes slices from the position on. One that leaves its dispatch unfinished is the last, so that it is timed
// before the next is chosen.
static void choose_slices(const DeviceRun *run, Position *position, Submission *submission) {
    double planned = 0;
    submission->count = 0;
    while (position->dispatch < run->dispatch_count && submission->count < VULKAN_MAX_SLICES) {
        const DeviceDispatch *dispatch = &run->dispatches[position->dispatch];
        Slice slice = {.kernel = (VulkanKernel *)dispatch->kernel, // its pace is no part of what it computes
                       .output = (const VulkanImage *)dispatch->output,
                       .images = dispatch->images,
                       .first_row = position->row};
        assert(slice.kernel->channels == (uint32_t)slice.output->channels);
        assert(slice.kernel->uniform_count <= run->uniform_count);
        slice.grid = grid_of(slice.output);
        slice.rows = pace_choose_rows(&slice.kernel->pace, slice.grid.columns,
                                      slice.grid.rows - slice.first_row, planned);
        if (slice.rows) submission->slices[submission->count++] = slice;
        position->row += slice.rows;
        if (position->row < slice.grid.rows) return;
        planned += pace_predict(&slice.kernel->pace, tiles_of(&slice));
        *position = (Position){.dispatch = position->dispatch + 1};
    }
}

// Puts the uniforms in the device's own memory, and clears the status.
static void record_start(const VulkanDevice *device, const DeviceRun *run) {
    const VulkanApi *api = &device->context.api;
    const size_t most = 65536 / sizeof(IrWord); // that one update may carry
    for (size_t first = 0; first < run->uniform_count; first += most) {
        size_t count = run->uniform_count - first < most ? run->uniform_count - first : most;
        api->CmdUpdateBuffer(device->commands.buffer, device->uniforms.handle, first * sizeof(IrWord),
                             count * sizeof(IrWord), run->uniforms + first);
    }
    api->CmdFillBuffer(device->commands.buffer, device->status.handle, 0, VK_WHOLE_SIZE, 0);
    vulkan_commands_barrier(&device->commands);
}

static void write_descriptors(const VulkanDevice *device, const Slice *slice, VkDescriptorSet set) {
    VkBuffer buffers[VULKAN_BINDING_COUNT] = {[VULKAN_BINDING_TABLES] = slice->kernel->tables.handle,
                                              [VULKAN_BINDING_STATUS] = device->status.handle,
                                              [VULKAN_BINDING_OUTPUT] = slice->output->buffer.handle};
    for (int i = 0; i < IR_MAX_IMAGES; i++)
        if (slice->images[i])
            buffers[VULKAN_BINDING_IMAGES + i] = ((VulkanImage *)slice->images[i])->buffer.handle;
    // The uniforms also go wherever nothing else does, so that no binding names a buffer since destroyed.
    VkDescriptorBufferInfo infos[VULKAN_BINDING_COUNT];
    VkWriteDescriptorSet writes[VULKAN_BINDING_COUNT];
    for (uint32_t i = 0; i < VULKAN_BINDING_COUNT; i++) {
        infos[i] =
            (VkDescriptorBufferInfo){buffers[i] ? buffers[i] : device->uniforms.handle, 0, VK_WHOLE_SIZE};
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = set,
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .pBufferInfo = &infos[i]};
    }
    infos[VULKAN_BINDING_UNIFORMS].range = vulkan_uniform_range(&device->context.adapter);
    writes[VULKAN_BINDING_UNIFORMS].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    device->context.api.UpdateDescriptorSets(device->context.logical, VULKAN_BINDING_COUNT, writes, 0,
                                             nullptr);
}

static VulkanPushConstants push_constants_of(const Slice *slice) {
    VulkanPushConstants constants = {.width = slice->output->width,
                                     .height = slice->output->height,
                                     .width_shift = slice->grid.width_shift,
                                     .first_row = slice->first_row,
                                     .row_stride = pace_row_stride(slice->grid.rows),
                                     .row_count = slice->grid.rows};
    for (int i = 0; i < IR_MAX_IMAGES; i++) {
        const VulkanImage *image = (const VulkanImage *)slice->images[i];
        if (!image) continue;
        constants.shapes[i][0] = image->width;
        constants.shapes[i][1] = image->height;
        constants.shapes[i][2] = image->channels;
    }
    return constants;
}

static void record_slice(const VulkanDevice *device, const Slice *slice, VkDescriptorSet set) {
    const VulkanApi *api = &device->context.api;
    VkCommandBuffer commands = device->commands.buffer;
    VulkanPushConstants constants = push_constants_of(slice);
    write_descriptors(device, slice, set);
    api->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, slice->kernel->pipeline);
    api->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->pipeline_layout, 0, 1, &set,
                               0, nullptr);
    api->CmdPushConstants(commands, device->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants,
                          &constants);
    api->CmdDispatch(commands, slice->grid.columns, slice->rows, 1);
}

// A timestamp goes before the first slice and after each, and the status is copied out at the end.
static void record_slices(const VulkanDevice *device, const Submission *submission) {
    const VulkanApi *api = &device->context.api;
    VkCommandBuffer commands = device->commands.buffer;
    api->CmdResetQueryPool(commands, device->timestamps, 0, submission->count + 1);
    api->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, device->timestamps, 0);
    for (uint32_t i = 0; i < submission->count; i++) {
        record_slice(device, &submission->slices[i], device->sets[i]);
        api->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, device->timestamps, i + 1);
        vulkan_commands_barrier(&device->commands);
    }
    api->CmdCopyBuffer(commands, device->status.handle, device->status_on_host.handle, 1,
                       &(VkBufferCopy){.size = sizeof(VulkanStatus)});
}

static bool collect_times(const VulkanDevice *device, const Submission *submission, DeviceReport *report,
                          IsomarchError *error) {
    const VulkanContext *context = &device->context;
    uint64_t ticks[VULKAN_MAX_SLICES + 1];
    VkResult result = context->api.GetQueryPoolResults(
        context->logical, device->timestamps, 0, submission->count + 1, sizeof ticks, ticks, sizeof *ticks,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (!vulkan_check(result, DOING, error)) return false;
    uint64_t valid = UINT64_MAX >> (64 - context->adapter.timestamp_bits); // the clock wraps round
    double tick_milliseconds = 1e-6 * context->adapter.properties.limits.timestampPeriod;
    for (uint32_t i = 0; i < submission->count; i++) {
        const Slice *slice = &submission->slices[i];
        double milliseconds = tick_milliseconds * (double)((ticks[i + 1] - ticks[i]) & valid);
        report->milliseconds += milliseconds;
        // After a fault pixels are skipped, and their time says nothing of the next run's.
        if (!report->fault)
            pace_record(&slice->kernel->pace, slice->first_row, tiles_of(slice), milliseconds);
    }
    return true;
}

static bool run_submission(VulkanDevice *device, const DeviceRun *run, Position *position,
                           DeviceReport *report, IsomarchError *error) {
    if (!vulkan_commands_begin(&device->commands, DOING, error)) return false;
    if (position->dispatch == 0 && position->row == 0) record_start(device, run);
    Submission submission;
    choose_slices(run, position, &submission);
    record_slices(device, &submission);
    if (!vulkan_commands_submit(&device->commands, DOING, error)) return false;
    const VulkanStatus *status = device->status_on_host.mapped;
    report->fault = status->fault;
    if (status->cut_short && !status->fault)
        return error_set(error,
                         "this scene is too heavy for %s, a software driver that ends a pixel's loops after "
                         "65,535 rounds; use the CPU device",
                         device->base.name);
    return collect_times(device, &submission, report, error);
}

bool vulkan_run(Device *base, const DeviceRun *run, DeviceReport *report, IsomarchError *error) {
    VulkanDevice *device = (VulkanDevice *)base;
    // Whole ranges, and room for the last vector that a shader declares.
    size_t range = vulkan_uniform_range(&device->context.adapter);
    size_t uniform_size = (run->uniform_count * sizeof(IrWord) / range + 1) * range;
    *report = (DeviceReport){};
    pthread_mutex_lock(&device->turn);
    bool done =
        vulkan_buffer_reserve(&device->context, &device->uniforms, VULKAN_ON_DEVICE, uniform_size, error);
    for (Position position = {}; done && !report->fault && position.dispatch < run->dispatch_count;)
        done = run_submission(device, run, &position, report, error);
    pthread_mutex_unlock(&device->turn);
    return done;
}
