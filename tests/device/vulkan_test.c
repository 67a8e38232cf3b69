// What is the Vulkan device's own: choosing a device, submissions, threads and failures. Entries of its
// function table are replaced to play a slow or a failing GPU, with the real driver behind them.

#include "device/vulkan/device.h"
#include "device/vulkan/vulkan.h"
#include "support/rig.h"

#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, open_with_spy, rig_close)

enum { SIDE = 1024, TILES = SIDE * SIDE / 64 };

// Vulkan's functions take no user pointer, so their replacements share this.
static struct {
    VulkanApi real;
    int submissions;
    uint64_t tiles[VULKAN_MAX_SLICES],
        total_tiles; // of each slice recorded for the next submission, and of all
    int slices;
    double ticks_per_tile; // of the pretended GPU
    double longest_ticks;
    int countdown; // calls until one fails
    VkResult failure;
    uint32_t descriptions; // of physical devices
    sem_t compiling, may_finish;
} spy; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static VulkanContext *context_of(const Rig *rig) { return &((VulkanDevice *)rig->device)->context; }

static bool fails_now(void) { return spy.countdown-- == 1; }

static VkResult spy_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    spy.submissions++;
    return fails_now() ? spy.failure : spy.real.QueueSubmit(queue, count, infos, fence);
}

static VkResult spy_wait(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                         uint64_t timeout) {
    return fails_now() ? spy.failure : spy.real.WaitForFences(device, count, fences, all, timeout);
}

static VkResult spy_allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    return fails_now() ? spy.failure : spy.real.AllocateMemory(device, info, allocator, memory);
}

static VkResult spy_compile(VkDevice device, VkPipelineCache cache, uint32_t count,
                            const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                            VkPipeline *pipelines) {
    return fails_now() ? spy.failure
                       : spy.real.CreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

static void spy_dispatch(VkCommandBuffer commands, uint32_t columns, uint32_t rows, uint32_t layers) {
    spy.total_tiles += spy.tiles[spy.slices++ % VULKAN_MAX_SLICES] = (uint64_t)columns * rows;
    spy.real.CmdDispatch(commands, columns, rows, layers);
}

// The clock starts just short of wrapping round.
static VkResult spy_timestamps(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                               void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    VkResult result = spy.real.GetQueryPoolResults(device, pool, first, count, size, data, stride, flags);
    uint64_t *ticks = data;
    ticks[0] = UINT64_MAX - 5;
    for (uint32_t i = 1; i < count; i++)
        ticks[i] = ticks[i - 1] + (uint64_t)(spy.ticks_per_tile * spy.tiles[i - 1]);
    if (ticks[count - 1] - ticks[0] > spy.longest_ticks) spy.longest_ticks = ticks[count - 1] - ticks[0];
    spy.slices = 0;
    return result;
}

static int open_with_spy(void **state) {
    if (rig_open_vulkan(state) != 0) return -1;
    VulkanApi *api = &context_of(*state)->api;
    memset(&spy, 0, sizeof spy);
    spy.real = *api;
    api->QueueSubmit = spy_submit;
    api->WaitForFences = spy_wait;
    api->AllocateMemory = spy_allocate;
    api->CreateComputePipelines = spy_compile;
    api->CmdDispatch = spy_dispatch;
    api->GetQueryPoolResults = spy_timestamps;
    context_of(*state)->adapter.properties.limits.timestampPeriod = 1;
    return 0;
}

// Adds uniform 0 and an entry of a table to its own pixel, so that a pixel run twice or never shows.
static const IrFunction *counter(Rig *rig) {
    IrValue x, y;
    IrBuilder builder = rig_begin_kernel(rig->module, &x, &y);
    uint32_t table = ir_module_add_table(rig->module, (IrWord[]){{.f = 1}, {.f = 0}}, 2);
    IrValue step = ir_binary(&builder, IR_ADD, ir_uniform(&builder, IR_FLOAT, 0),
                             ir_table(&builder, IR_FLOAT, table, x));
    IrValue sum = ir_binary(&builder, IR_ADD, ir_load(&builder, 0, x, y), step);
    return ir_finish(&builder, "counter", &sum, 1);
}

// The first column goes round `rounds` times, or for ever if that is 0, and burns `fuel` a round.
static const IrFunction *spinner(Rig *rig, int32_t rounds, uint32_t fuel, IrSiteId site) {
    IrValue x, y;
    IrBuilder builder = rig_begin_kernel(rig->module, &x, &y);
    builder.site = site;
    IrValue loop = ir_loop(&builder), round = ir_carry(&builder, ir_int(&builder, 0));
    IrValue next = ir_binary(&builder, IR_IADD, round, ir_int(&builder, 1));
    IrValue again =
        ir_binary(&builder, IR_AND, ir_binary(&builder, IR_IEQUAL, x, ir_int(&builder, 0)),
                  ir_unary(&builder, IR_NOT, ir_binary(&builder, IR_IEQUAL, next, ir_int(&builder, rounds))));
    if (fuel) again = ir_binary(&builder, IR_AND, again, ir_burn(&builder, fuel));
    ir_next(&builder, round, next);
    ir_end_loop(&builder, loop, again);
    IrValue result = ir_result(&builder, loop, next);
    return ir_finish(&builder, "spinner", &result, 1);
}

// `count` dispatches of the kernel over an image of zeros, which is also image 0.
static DeviceRun repeat(Rig *rig, const IrFunction *function, int side, size_t count) {
    static const IrWord one = {.f = 1};
    DeviceImage *image = rig_image(rig, side, side, 1, ARENA_NEW(&rig->arena, float, side *side));
    DeviceDispatch *dispatches = ARENA_NEW(&rig->arena, DeviceDispatch, count);
    const DeviceKernel *kernel = rig_compile(rig, function);
    for (size_t i = 0; i < count; i++) dispatches[i] = (DeviceDispatch){kernel, image, {image}};
    spy.submissions = 0;
    return (DeviceRun){dispatches, count, &one, 1};
}

static void assert_counted(Rig *rig, const DeviceRun *run, int side, float count) {
    const IrWord *words = rig_read(rig, run->dispatches->output, (size_t)side * side);
    for (int i = 0; i < side * side; i++) assert_true(words[i].f == (i % side ? count : 2 * count));
}

static void assert_says(const IsomarchError *error, const char *words) {
    if (!strstr(error->message, words)) fail_msg("\"%s\" lacks \"%s\"", error->message, words);
}

static void a_quick_frame_is_one_submission(void **state) {
    spy.ticks_per_tile = 10;
    DeviceRun run = repeat(*state, counter(*state), SIDE, 5);
    rig_run(*state, &run);
    spy.submissions = 0;
    DeviceReport report = rig_run(*state, &run);
    assert_int_equal(spy.submissions, 1);
    assert_float_equal(report.milliseconds, 5 * TILES * 10 * 1e-6, 1e-6);
    assert_counted(*state, &run, SIDE, 10);
}

static void a_slow_frame_is_many_short_submissions(void **state) {
    spy.ticks_per_tile = 40e3;
    DeviceRun run = repeat(*state, counter(*state), SIDE, 2);
    DeviceReport report = rig_run(*state, &run);
    assert_float_equal(report.milliseconds, 2 * TILES * 40e-3, 1e-2);
    assert_true(1e-6 * spy.longest_ticks < 1.1 * PACE_MILLISECONDS);
    assert_true(spy.submissions < 4 + report.milliseconds / PACE_MILLISECONDS);
    assert_counted(*state, &run, SIDE, 2);
}

static void a_run_may_have_more_dispatches_than_a_submission(void **state) {
    DeviceRun run = repeat(*state, counter(*state), 9, 3 * VULKAN_MAX_SLICES + 1);
    rig_run(*state, &run);
    assert_counted(*state, &run, 9, 3 * VULKAN_MAX_SLICES + 1);
}

static void a_fault_stops_the_run_and_spares_the_next(void **state) {
    Rig *rig = *state;
    IrSiteId site = rig_new_site(rig->module);
    DeviceRun run = repeat(rig, spinner(rig, 0, 4096, site), SIDE, 3);
    assert_int_equal(rig_run(rig, &run).fault, site);
    assert_int_equal(spy.submissions, 1);
    assert_true(spy.total_tiles < TILES);
    run = repeat(rig, spinner(rig, 10, 4096, site), 9, 1);
    assert_int_equal(rig_run(rig, &run).fault, 0);
    assert_int_equal(rig_read(rig, run.dispatches->output, 81)[0].i, 10);
}

static void a_driver_that_cuts_loops_short_is_found_out(void **state) {
    Rig *rig = *state;
    DeviceRun run = repeat(rig, spinner(rig, 100000, 0, 0), 1, 1);
    DeviceReport report;
    IsomarchError error;
    if (rig->device->backend->run(rig->device, &run, &report, &error))
        assert_int_equal(rig_read(rig, run.dispatches->output, 1)[0].i, 100000);
    else
        assert_says(&error, "65,535 rounds");
}

static void a_large_image_is_copied_in_parts(void **state) {
    Rig *rig = *state;
    enum { WIDTH = 1201, HEIGHT = 1001, COUNT = WIDTH * HEIGHT * 4 };
    uint32_t *words = ARENA_NEW(&rig->arena, uint32_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) words[i] = i;
    DeviceImage *image = rig_image(rig, WIDTH, HEIGHT, 4, words);
    assert_int_equal(spy.submissions, 2);
    const IrWord *copy = rig_read(rig, image, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(copy[i].u, i);
}

static void an_image_that_cannot_be_bound_is_refused(void **state) {
    Device *device = ((Rig *)*state)->device;
    IsomarchError error;
    assert_null(device->backend->create_image(device, 65536, 65536, 4, &error));
    assert_says(&error, "65536x65536 is too large");
}

static void assert_loss_is_final(Rig *rig, int countdown) {
    DeviceRun run = repeat(rig, counter(rig), 9, 1);
    rig_run(rig, &run);
    spy.countdown = countdown;
    spy.failure = VK_ERROR_DEVICE_LOST;
    DeviceReport report;
    IsomarchError error;
    assert_false(rig->device->backend->run(rig->device, &run, &report, &error));
    assert_says(&error, "error: the GPU was lost while running a kernel");
    assert_false(
        rig->device->backend->read_image(rig->device, run.dispatches->output, (float[81]){}, &error));
    assert_says(&error, "the GPU was lost earlier");
}

static void a_device_lost_on_submitting_is_an_error(void **state) { assert_loss_is_final(*state, 1); }
static void a_device_lost_on_waiting_is_an_error(void **state) { assert_loss_is_final(*state, 2); }

// All that a frame asks of a device.
static bool draw(Device *device, const IrFunction *function, float *pixel, IsomarchError *error) {
    const DeviceBackend *backend = device->backend;
    DeviceKernel *kernels[2];
    if (!backend->create_kernels(device, (const IrFunction *[]){function, function}, 2, kernels, error))
        return false;
    DeviceImage *image = backend->create_image(device, 1, 1, 1, error);
    DeviceRun run = {&(DeviceDispatch){kernels[1], image, {image}}, 1, &(IrWord){.f = 1}, 1};
    bool done = image && backend->write_image(device, image, &(float){5}, error) &&
                backend->run(device, &run, &(DeviceReport){}, error) &&
                backend->read_image(device, image, pixel, error);
    backend->destroy_image(device, image);
    for (int i = 0; i < 2; i++) backend->destroy_kernel(device, kernels[i]);
    return done;
}

// Memory runs out at each call in turn. The validation layer reports whatever then leaks.
static void exhausted_memory_is_an_error_that_passes(void **state) {
    Rig *rig = *state;
    VulkanDevice *device = (VulkanDevice *)rig->device;
    const IrFunction *function = counter(rig);
    device->threads = 1;
    spy.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    IsomarchError error;
    float pixel = 0;
    int failures = 0;
    for (spy.countdown = 1; !draw(rig->device, function, &pixel, &error); spy.countdown = ++failures + 1) {
        assert_says(&error, "error: the GPU ran out of memory while ");
        vulkan_buffer_destroy(&device->context, &device->staging);
        vulkan_buffer_destroy(&device->context, &device->uniforms);
    }
    assert_true(spy.countdown > 0 && failures > 10);
    assert_true(pixel == 7);
}

static VkResult slow_compile(VkDevice device, VkPipelineCache cache, uint32_t count,
                             const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                             VkPipeline *pipelines) {
    sem_post(&spy.compiling);
    sem_wait(&spy.may_finish);
    return spy.real.CreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

typedef struct Compile {
    Device *device;
    const IrFunction *function;
    DeviceKernel *kernel;
} Compile;

static void *compile(void *argument) {
    Compile *job = argument;
    job->device->backend->create_kernels(job->device, &job->function, 1, &job->kernel, &(IsomarchError){});
    return nullptr;
}

// The compile cannot end until the frame has, so blocking would be a deadlock.
static void compiling_does_not_block_drawing(void **state) {
    Rig *rig = *state;
    Compile job = {.device = rig->device, .function = counter(rig)};
    DeviceRun run = repeat(rig, job.function, 9, 1);
    sem_init(&spy.compiling, 0, 0);
    sem_init(&spy.may_finish, 0, 0);
    context_of(rig)->api.CreateComputePipelines = slow_compile;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, nullptr, compile, &job), 0);
    sem_wait(&spy.compiling);
    rig_run(rig, &run);
    assert_counted(rig, &run, 9, 1);
    sem_post(&spy.may_finish);
    pthread_join(thread, nullptr);
    assert_non_null(job.kernel);
    rig->device->backend->destroy_kernel(rig->device, job.kernel);
}

// Plays a machine with a software driver, a GPU too old to use, an integrated one and a discrete one.
static VkResult four_devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
    *count = 1;
    spy.real.EnumeratePhysicalDevices(instance, count, devices);
    for (*count = 1; *count < 4; ++*count) devices[*count] = devices[0];
    return VK_SUCCESS;
}

static void four_kinds(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    static const VkPhysicalDeviceType types[] = {
        VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
        VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    spy.real.GetPhysicalDeviceProperties(device, properties);
    properties->deviceID = spy.descriptions++ % 4;
    properties->deviceType = types[properties->deviceID];
    if (properties->deviceID == 1) properties->apiVersion = VK_API_VERSION_1_1;
}

static void discrete_comes_before_integrated_before_software(void **state) {
    VulkanContext context = *context_of(*state);
    context.api.EnumeratePhysicalDevices = four_devices;
    context.api.GetPhysicalDeviceProperties = four_kinds;
    VulkanAdapter adapters[VULKAN_MAX_ADAPTERS];
    assert_int_equal(vulkan_find_adapters(&context, adapters), 3);
    assert_int_equal(adapters[0].properties.deviceID, 3);
    assert_int_equal(adapters[1].properties.deviceID, 2);
    assert_int_equal(adapters[2].properties.deviceID, 0);
}

static void auto_never_takes_a_software_driver(void **) {
    IsomarchDeviceInfo best;
    assert_int_equal(vulkan_device_list(&best, 1), 1);
    Device *device = vulkan_device_create(&(IsomarchDeviceOptions){}, &(IsomarchError){});
    assert_int_equal(device == nullptr, best.is_software);
    if (device) device->backend->destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_quick_frame_is_one_submission),
        RIG_TEST(a_slow_frame_is_many_short_submissions),
        RIG_TEST(a_run_may_have_more_dispatches_than_a_submission),
        RIG_TEST(a_fault_stops_the_run_and_spares_the_next),
        RIG_TEST(a_driver_that_cuts_loops_short_is_found_out),
        RIG_TEST(a_large_image_is_copied_in_parts),
        RIG_TEST(an_image_that_cannot_be_bound_is_refused),
        RIG_TEST(a_device_lost_on_submitting_is_an_error),
        RIG_TEST(a_device_lost_on_waiting_is_an_error),
        RIG_TEST(exhausted_memory_is_an_error_that_passes),
        RIG_TEST(compiling_does_not_block_drawing),
        RIG_TEST(discrete_comes_before_integrated_before_software),
        cmocka_unit_test(auto_never_takes_a_software_driver),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
