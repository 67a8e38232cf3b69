// Runs a function one scalar at a time: slow, plain, and the oracle for every device.

#pragma once

#include "ir/ir.h"

// An image in host memory, with the channels of a pixel side by side.
typedef struct IrImage {
    const float *pixels;
    int width, height, channels;
} IrImage;

typedef struct IrEnvironment {
    const IrWord *uniforms;
    const IrImage *images;
    IrSiteId fault; // where fuel first ran out, or 0
    // Hears of each instruction as it runs, in callees too. A loop's carries run once. May be null.
    void (*observe)(void *user, const IrFunction *function, IrValue at, IrWord value);
    void *user;
} IrEnvironment;

void ir_interpret(const IrFunction *function, IrEnvironment *environment, const IrWord *arguments,
                  IrWord *outputs);
