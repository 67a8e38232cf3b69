// The manual page, made from the same tables as the help.

#pragma once

#include <stdio.h>

void manual_print(FILE *stream);
