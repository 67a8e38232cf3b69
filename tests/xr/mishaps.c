// Stands between the loader and the runtime in $MISHAPS_RUNTIME, and loses the headset, which a simulated one
// never does by itself. It is unplugged for as long as a file named "unplugged" exists.

#define XR_NO_PROTOTYPES
#include <dlfcn.h>
#include <openxr/openxr.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The loader's XrNegotiateRuntimeRequest, which older OpenXR headers do not declare.
typedef struct Request {
    uint32_t type, version;
    size_t size;
    uint32_t interface_version;
    XrVersion api_version;
    PFN_xrGetInstanceProcAddr find;
} Request;

// NOLINTBEGIN(*-avoid-non-const-global-variables): OpenXR's calls carry nothing of ours
static PFN_xrGetInstanceProcAddr real_find;
static PFN_xrVoidFunction real_get_system, real_wait_frame;
// NOLINTEND(*-avoid-non-const-global-variables)

static bool is_unplugged() { return access("unplugged", F_OK) == 0; }

static XrResult get_system(XrInstance instance, const XrSystemGetInfo *info, XrSystemId *system) {
    return is_unplugged() ? XR_ERROR_FORM_FACTOR_UNAVAILABLE
                          : ((PFN_xrGetSystem)real_get_system)(instance, info, system);
}

static XrResult wait_frame(XrSession session, const XrFrameWaitInfo *info, XrFrameState *state) {
    return is_unplugged() ? XR_ERROR_SESSION_LOST : ((PFN_xrWaitFrame)real_wait_frame)(session, info, state);
}

static XrResult find(XrInstance instance, const char *name, PFN_xrVoidFunction *function) {
    XrResult result = real_find(instance, name, function);
    if (!result && !strcmp(name, "xrGetSystem")) {
        real_get_system = *function;
        *function = (PFN_xrVoidFunction)get_system;
    } else if (!result && !strcmp(name, "xrWaitFrame")) {
        real_wait_frame = *function;
        *function = (PFN_xrVoidFunction)wait_frame;
    }
    return result;
}

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the loader looks for this name
typedef XrResult Negotiation(const void *loader, Request *request);
Negotiation xrNegotiateLoaderRuntimeInterface;
[[gnu::visibility("default")]] XrResult xrNegotiateLoaderRuntimeInterface(const void *loader,
                                                                          Request *request) {
    void *entry = dlsym(dlopen(getenv("MISHAPS_RUNTIME"), RTLD_NOW), __func__);
    if (!entry) return XR_ERROR_INITIALIZATION_FAILED;
    Negotiation *negotiate;
    memcpy(&negotiate, &entry, sizeof entry); // ISO C has no cast for this
    XrResult result = negotiate(loader, request);
    real_find = request->find;
    request->find = find;
    return result;
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
