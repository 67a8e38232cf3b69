// A program that holds the library may have set a locale with decimal commas. Numbers are read and written
// between these two calls, which affect only the calling thread.

#pragma once

#include <locale.h>

// Returns the locale to go back to.
static inline locale_t locale_enter_plain(void) { return uselocale(newlocale(LC_ALL_MASK, "C", nullptr)); }
static inline void locale_leave_plain(locale_t own) { freelocale(uselocale(own)); }
