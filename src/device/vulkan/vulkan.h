// The device that runs kernels as Vulkan compute shaders.

#pragma once

#include "device/backend.h"

// Takes a discrete GPU, else an integrated one. Only with the kind GPU does it settle for a software driver.
Device *vulkan_device_create(const IsomarchDeviceOptions *options, IsomarchError *error);

// Describes up to `capacity` usable devices, in order of preference, and returns how many it described.
size_t vulkan_device_list(IsomarchDeviceInfo *devices, size_t capacity);
