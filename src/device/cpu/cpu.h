// The CPU as a device: kernels compiled by the JIT, run in packets on a pool of threads.

#pragma once

#include "device/backend.h"
#include "jit/jit.h"

Device *cpu_device_create(const IsomarchDeviceOptions *options, IsomarchError *error);
// With 0 threads, it has one for each core.
Device *cpu_device_create_for(const JitTarget *target, int threads, IsomarchError *error);
