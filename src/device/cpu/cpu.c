// Images as planes in host memory, and dispatches as strips of packets. A pixel's value never depends on
// which thread computes it, so any number of threads gives the same bytes.

#include "device/cpu/cpu.h"

#include "base/clock.h"
#include "base/pool.h"
#include "device/cpu/regroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// A strip is a row of packets, and a thread's unit of work: as wide as it can be, and still share out evenly.
enum { WIDEST_STRIP = 256, STRIPS_A_THREAD = 64, CACHE_LINE = 64, MAX_THREADS = 1024 };

typedef struct CpuDevice {
    Device base;
    Pool *pool;
    CodeStore store;
} CpuDevice;

struct DeviceImage {
    JitImage layout;
    int channels;
};

static CpuDevice *cpu_of(Device *device) { return (CpuDevice *)device; }
static int packet_height(const CpuDevice *cpu) { return cpu->store.target.packet_lanes / JIT_PACKET_WIDTH; }
static size_t divide_up(size_t value, size_t unit) { return (value + unit - 1) / unit; }

static bool create_kernels(Device *device, const IrFunction *const *functions, size_t count,
                           DeviceKernel **kernels, IsomarchError *error) {
    return code_create_kernels(&cpu_of(device)->store, pool_threads(cpu_of(device)->pool), functions, count,
                               kernels, error);
}

static void destroy_kernel(Device *device, DeviceKernel *kernel) {
    code_destroy_kernel(&cpu_of(device)->store, kernel);
}

// A packet touches dozens of planes, and with small pages their faults and translations rival a cheap frame.
static IrWord *allocate_planes(size_t bytes) {
    constexpr size_t HUGE_PAGE = 2 << 20;
    if (bytes < HUGE_PAGE) return aligned_alloc(CACHE_LINE, bytes);
    bytes = divide_up(bytes, HUGE_PAGE) * HUGE_PAGE;
    IrWord *words = aligned_alloc(HUGE_PAGE, bytes);
    if (words) madvise(words, bytes, MADV_HUGEPAGE);
    return words;
}

static DeviceImage *create_image(Device *device, int width, int height, int channels, IsomarchError *error) {
    size_t line = CACHE_LINE / sizeof(IrWord), rows = (size_t)packet_height(cpu_of(device));
    // An odd number of lines keeps the rows of a packet in different cache sets.
    size_t stride = (divide_up((size_t)width + JIT_MARGIN, line) | 1) * line,
           plane = stride * divide_up((size_t)height, rows) * rows;
    DeviceImage *image = malloc(sizeof *image);
    IrWord *words =
        image && plane <= INT32_MAX ? allocate_planes(plane * (size_t)channels * sizeof *words) : nullptr;
    if (!words) {
        free(image);
        error_set(error, "not enough memory for a %dx%d image", width, height);
        return nullptr;
    }
    *image = (DeviceImage){{.width = width, .height = height, .stride = (int32_t)stride}, channels};
    for (int i = 0; i < channels; i++) image->layout.planes[i] = words + plane * (size_t)i;
    return image;
}

static void destroy_image(Device *, DeviceImage *image) {
    free(image->layout.planes[0]);
    free(image);
}

static void fill_margin(const DeviceImage *image, size_t y) {
    for (int channel = 0; channel < image->channels; channel++) {
        IrWord *last =
            image->layout.planes[channel] + y * (size_t)image->layout.stride + image->layout.width - 1;
        for (int x = 1; x <= JIT_MARGIN; x++) last[x] = *last;
    }
}

enum { MARGINS_A_TASK = 64 };

static void fill_margins(void *context, size_t task) {
    const DeviceImage *image = context;
    for (size_t y = task * MARGINS_A_TASK;
         y < (task + 1) * MARGINS_A_TASK && y < (size_t)image->layout.height; y++)
        fill_margin(image, y);
}

typedef struct Transfer {
    const DeviceImage *image;
    IrWord *pixels;
    bool to_image;
} Transfer;

static void transfer_row(void *context, size_t y) {
    const Transfer *transfer = context;
    const JitImage *layout = &transfer->image->layout;
    size_t channels = (size_t)transfer->image->channels, width = (size_t)layout->width;
    for (size_t channel = 0; channel < channels; channel++) {
        IrWord *planar = layout->planes[channel] + y * (size_t)layout->stride,
               *mixed = transfer->pixels + y * width * channels + channel;
        if (transfer->to_image)
            for (size_t x = 0; x < width; x++) planar[x] = mixed[x * channels];
        else if (channels == 1)
            memcpy(mixed, planar, width * sizeof *mixed);
        else
            for (size_t x = 0; x < width; x++) mixed[x * channels] = planar[x];
    }
    if (transfer->to_image) fill_margin(transfer->image, y);
}

static bool write_image(Device *device, DeviceImage *image, const void *pixels, IsomarchError *) {
    pool_run(cpu_of(device)->pool, transfer_row, &(Transfer){image, (IrWord *)pixels, true},
             (size_t)image->layout.height);
    return true;
}

static bool read_image(Device *device, const DeviceImage *image, void *pixels, IsomarchError *) {
    pool_run(cpu_of(device)->pool, transfer_row, &(Transfer){image, pixels, false},
             (size_t)image->layout.height);
    return true;
}

// Subnormal numbers take a hundred cycles on some x86 processors, and GPUs treat them as zero too. Returns
// the state to restore.
static unsigned flush_subnormals(void) {
#ifdef __SSE__
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    unsigned state = _mm_getcsr();
    _mm_setcsr(state | FLUSH_RESULTS | FLUSH_OPERANDS);
    return state;
#else
    return 0;
#endif
}

static void restore_subnormals(unsigned state) {
#ifdef __SSE__
    _mm_setcsr(state);
#else
    (void)state;
#endif
}

typedef struct Launch {
    JitContext context;
    const DeviceKernel *kernel;
    int packet_lanes, strip_width;
    size_t strips_across, strip_count;
    atomic_size_t next_strip;
} Launch;

// One thread's share. It takes strips itself, so that regrouped packets may come from several.
static void run_strips(void *context, size_t) {
    Launch *launch = context;
    Regrouper *regrouper =
        launch->kernel->is_coroutine ? regrouper_create(launch->kernel, &launch->context) : nullptr;
    unsigned state = flush_subnormals();
    for (size_t strip; (strip = launch->next_strip++) < launch->strip_count;) {
        int32_t left = (int32_t)(strip % launch->strips_across) * launch->strip_width;
        int32_t y = (int32_t)(strip / launch->strips_across) * (launch->packet_lanes / JIT_PACKET_WIDTH);
        int32_t right = left + launch->strip_width < launch->context.output.width
                            ? left + launch->strip_width
                            : launch->context.output.width;
        for (int32_t x = left; x < right && !launch->context.fault; x += JIT_PACKET_WIDTH) {
            if (regrouper)
                regrouper_add(regrouper, x, y);
            else
                launch->kernel->entry(&launch->context, x, y, nullptr);
        }
    }
    if (regrouper) regrouper_finish(regrouper);
    restore_subnormals(state);
}

static IrSiteId dispatch(CpuDevice *cpu, const DeviceDispatch *work, const IrWord *uniforms) {
    const JitImage *output = &work->output->layout;
    size_t threads = (size_t)pool_threads(cpu->pool),
           rows = divide_up((size_t)output->height, (size_t)work->kernel->packet_lanes / JIT_PACKET_WIDTH);
    Launch launch = {.context = {.uniforms = uniforms, .callees = work->kernel->callees, .output = *output},
                     .kernel = work->kernel,
                     .packet_lanes = work->kernel->packet_lanes,
                     .strip_width = WIDEST_STRIP};
    for (int i = 0; i < IR_MAX_IMAGES; i++)
        if (work->images[i]) launch.context.images[i] = work->images[i]->layout;
    while (launch.strip_width > JIT_PACKET_WIDTH &&
           rows * (size_t)output->width < STRIPS_A_THREAD * threads * (size_t)launch.strip_width)
        launch.strip_width /= 2;
    launch.strips_across = divide_up((size_t)output->width, (size_t)launch.strip_width);
    launch.strip_count = launch.strips_across * rows;
    pool_run(cpu->pool, run_strips, &launch, threads < launch.strip_count ? threads : launch.strip_count);
    pool_run(cpu->pool, fill_margins, work->output, divide_up((size_t)output->height, MARGINS_A_TASK));
    return launch.context.fault;
}

static bool run(Device *device, const DeviceRun *work, DeviceReport *report, IsomarchError *) {
    double start = clock_milliseconds();
    *report = (DeviceReport){};
    for (size_t i = 0; i < work->dispatch_count && !report->fault; i++)
        report->fault = dispatch(cpu_of(device), &work->dispatches[i], work->uniforms);
    report->milliseconds = clock_milliseconds() - start;
    return true;
}

static int regrouped_lanes(Device *device, const IrFunction *kernel) {
    return code_is_regrouped(kernel) ? cpu_of(device)->store.target.packet_lanes : 0;
}

static void destroy(Device *device) {
    pool_destroy(cpu_of(device)->pool);
    pthread_mutex_destroy(&cpu_of(device)->store.lock);
    free(device);
}

static const DeviceBackend BACKEND = {destroy,
                                      create_kernels,
                                      destroy_kernel,
                                      create_image,
                                      destroy_image,
                                      write_image,
                                      read_image,
                                      run,
                                      .regrouped_lanes = regrouped_lanes};

Device *cpu_device_create_for(const JitTarget *target, int threads, IsomarchError *error) {
    Pool *pool = threads <= MAX_THREADS ? pool_create(threads) : nullptr;
    CpuDevice *cpu = pool ? malloc(sizeof *cpu) : nullptr;
    if (!cpu) {
        pool_destroy(pool);
        error_set(error, "cannot start that many threads (the limit is %d)", MAX_THREADS);
        return nullptr;
    }
    *cpu = (CpuDevice){
        .base = {.backend = &BACKEND, .kind = ISOMARCH_DEVICE_CPU}, .pool = pool, .store.target = *target};
    pthread_mutex_init(&cpu->store.lock, nullptr);
    threads = pool_threads(pool);
    snprintf(cpu->base.name, sizeof cpu->base.name, "CPU (%s, %d bits, %d thread%s)", target->cpu,
             32 * target->vector_lanes, threads, threads == 1 ? "" : "s");
    return &cpu->base;
}

Device *cpu_device_create(const IsomarchDeviceOptions *options, IsomarchError *error) {
    JitTarget target;
    if (!jit_describe_target(options->cpu, !options->no_cache, &target, error)) return nullptr;
    return cpu_device_create_for(&target, options->threads, error);
}
