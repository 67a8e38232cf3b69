// The CPU as a device: kernels compiled by the JIT, run in packets on a pool of threads.

#pragma once

#include "device/backend.h"

Device *cpu_device_create(const IsomarchDeviceOptions *options, IsomarchError *error);
