// Takes a function through LLVM to an object, or finds the object in the cache, and loads it.
//
// Few of LLVM's passes run before code generation: our own have done what pays, and compile time is felt on
// every edit.

#include "base/cache.h"
#include "jit/generator.h"

#include <assert.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct JitCode {
    LLVMOrcLLJITRef loader;
    void (*entry)(void);
};

static void initialize(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

static void report_message(char *message, IsomarchError *error) {
    error_set(error, "LLVM cannot compile the scene: %s", message);
    LLVMDisposeMessage(message);
}

// Splitting a coroutine leaves copies of its code that are never reached, which would still be compiled.
// Sharing address arithmetic comes last, so that it is not kept across pauses.
static void run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    const char *passes =
        LLVMGetNamedFunction(module, "llvm.coro.begin")
            ? "coro-early,cgscc(coro-split),coro-cleanup,function(sccp,jump-threading,simplifycfg,early-cse)"
            : "function(early-cse)";
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
    assert(!failure);
    LLVMDisposePassBuilderOptions(options);
}

static LLVMMemoryBufferRef emit_object(const JitTarget *target, LLVMModuleRef module, IsomarchError *error) {
    const char *triple = LLVMGetTarget(module);
    LLVMTargetRef architecture;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &architecture, &message))
        return report_message(message, error), nullptr;
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(architecture, triple, target->cpu, target->features, LLVMCodeGenLevelDefault,
                                LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    run_passes(module, machine);
    LLVMMemoryBufferRef object = nullptr;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object))
        report_message(message, error);
    LLVMDisposeTargetMachine(machine);
    return object;
}

// Hashing LLVM's own input means that no change to the generator can leave a stale entry.
static CacheKey key_of(Arena *arena, const JitTarget *target, LLVMModuleRef module) {
    const char *machine = arena_format(arena, "%s %s %s", LLVM_VERSION_STRING, target->cpu, target->features);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    CacheKey key = cache_key(machine, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
    return key;
}

static LLVMMemoryBufferRef find_or_emit_object(const JitTarget *target, LLVMModuleRef module,
                                               IsomarchError *error) {
    if (!target->use_cache) return emit_object(target, module, error);
    Arena arena = {};
    CacheKey key = key_of(&arena, target, module);
    size_t size;
    const char *cached = cache_read(&arena, key, &size);
    LLVMMemoryBufferRef object = cached ? LLVMCreateMemoryBufferWithMemoryRangeCopy(cached, size, "")
                                        : emit_object(target, module, error);
    if (object && !cached) cache_write(&arena, key, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    arena_free(&arena);
    return object;
}

// Takes the object. Old processors call the C library for a few operations, such as floor.
static LLVMErrorRef load(JitCode *code, LLVMMemoryBufferRef object) {
    LLVMOrcDefinitionGeneratorRef process;
    LLVMErrorRef failure = LLVMOrcCreateLLJIT(&code->loader, nullptr);
    if (!failure)
        failure = LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(
            &process, LLVMOrcLLJITGetGlobalPrefix(code->loader), nullptr, nullptr);
    if (failure) {
        LLVMDisposeMemoryBuffer(object);
        return failure;
    }
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(code->loader);
    LLVMOrcJITDylibAddGenerator(library, process);
    LLVMOrcExecutorAddress address = 0;
    failure = LLVMOrcLLJITAddObjectFile(code->loader, library, object);
    if (!failure) failure = LLVMOrcLLJITLookup(code->loader, &address, GENERATOR_ENTRY);
    code->entry = (void (*)(void))(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return failure;
}

JitCode *jit_compile(const JitTarget *target, const IrFunction *function, JitForm form,
                     IsomarchError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize);
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(function->name, context);
    LLVMSetTarget(module, LLVM_HOST_TRIPLE);
    generator_write_function(module, target, function, form);
    LLVMMemoryBufferRef object = find_or_emit_object(target, module, error);
    LLVMContextDispose(context);
    if (!object) return nullptr;

    JitCode *code = calloc(1, sizeof *code);
    if (!code) abort();
    LLVMErrorRef failure = load(code, object);
    if (!failure) return code;
    char *message = LLVMGetErrorMessage(failure);
    error_set(error, "cannot load the compiled scene: %s", message);
    LLVMDisposeErrorMessage(message);
    jit_destroy(code);
    return nullptr;
}

JitKernel *jit_kernel(const JitCode *code) { return (JitKernel *)code->entry; }
JitFunction *jit_function(const JitCode *code) { return (JitFunction *)code->entry; }

void jit_destroy(JitCode *code) {
    if (code && code->loader) LLVMConsumeError(LLVMOrcDisposeLLJIT(code->loader));
    free(code);
}
