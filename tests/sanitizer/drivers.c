// Part of every sanitized program, so that it reports our faults and not those of drivers.

#include <dlfcn.h>

// Drivers keep memory in their globals until exit. Once one is unloaded, LeakSanitizer can neither see those
// globals nor name the culprit, so nothing is ever unloaded.
int dlclose(void *) { return 0; }

// The sanitizers look for these two names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation\nleak:libdbus-1.so\n"
           "leak:libopenxr_loader.so\nleak:libopenxr_monado.so\n";
}

// The unwinder's tables, to which the JIT adds, have locks of their own that ThreadSanitizer cannot see.
// Mesa's software driver has races among its own threads.
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) { return "race:libgcc_s.so\nrace:libvulkan_lvp.so\n"; }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)
