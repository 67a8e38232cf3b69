// Which processor to compile for, and how wide its packets are.

#include "jit/jit.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// LLVM's C API can neither check a name nor say how wide its registers are, and a wrong name is fatal there.
static const struct {
    const char *name;
    int vector_lanes;
} PROCESSORS[] = {
#if defined(__x86_64__)
    {"x86-64", 4},          {"x86-64-v2", 4},       {"x86-64-v3", 8},       {"x86-64-v4", 16},
    {"core2", 4},           {"nehalem", 4},         {"westmere", 4},        {"sandybridge", 8},
    {"ivybridge", 8},       {"haswell", 8},         {"core-avx2", 8},       {"broadwell", 8},
    {"skylake", 8},         {"alderlake", 8},       {"skylake-avx512", 16}, {"cascadelake", 16},
    {"icelake-client", 16}, {"icelake-server", 16}, {"tigerlake", 16},      {"sapphirerapids", 16},
    {"znver1", 8},          {"znver2", 8},          {"znver3", 8},
#if LLVM_VERSION_MAJOR >= 19
    {"znver4", 16},         {"znver5", 16},
#endif
#else
    {"generic", 4},     {"cortex-a53", 4},  {"cortex-a72", 4}, {"cortex-a76", 4},
    {"neoverse-n1", 4}, {"neoverse-v1", 4}, {"apple-m1", 4},
#endif
};

// 0 if the name is unknown.
static int lanes_of(const char *cpu) {
    for (size_t i = 0; i < COUNT_OF(PROCESSORS); i++)
        if (!strcmp(cpu, PROCESSORS[i].name)) return PROCESSORS[i].vector_lanes;
    return 0;
}

static bool refuse(const char *cpu, IsomarchError *error) {
    Arena arena = {};
    Text names = {.arena = &arena};
    for (size_t i = 0; i < COUNT_OF(PROCESSORS); i++) text_format(&names, ", %s", PROCESSORS[i].name);
    error_set(error, "unknown processor '%s': choose from native%s", cpu, names.chars);
    arena_free(&arena);
    return false;
}

// Features are a list such as "+avx,-sse4a". A named processor keeps just those that the host lacks.
static void keep_absent_features(char *features) {
    char *out = features;
    for (const char *at = features; *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (*at == '-') {
            if (out > features) *out++ = ',';
            out = (char *)memmove(out, at, length) + length;
        }
        at += length;
    }
    *out = '\0';
}

// Marching is bound by latency, so a packet is several registers, which keep the pipelines full.
void jit_set_vector_lanes(JitTarget *target, int lanes) {
    target->vector_lanes = lanes;
    target->packet_lanes = lanes == 16 ? 64 : 32;
}

bool jit_describe_target(const char *cpu, bool use_cache, JitTarget *target, IsomarchError *error) {
    char *host = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
    bool is_host = !cpu || !strcmp(cpu, "native") || !strcmp(cpu, host);
    *target = (JitTarget){.use_cache = use_cache};
    snprintf(target->cpu, sizeof target->cpu, "%s", is_host ? host : cpu);
    snprintf(target->features, sizeof target->features, "%s", features);
    jit_set_vector_lanes(target, strstr(features, "+avx512f") ? 16 : strstr(features, "+avx") ? 8 : 4);
    LLVMDisposeMessage(host);
    LLVMDisposeMessage(features);
    if (!is_host) {
        int lanes = lanes_of(cpu);
        if (!lanes) return refuse(cpu, error);
        if (lanes < target->vector_lanes) jit_set_vector_lanes(target, lanes);
        keep_absent_features(target->features);
    }
    return true;
}
