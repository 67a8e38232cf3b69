// The public API for sharing the Vulkan device.

#include "device/vulkan/share.h"
#include "engine/engine.h"
#include "plan/stereo.h"

#include <assert.h>

static Device *gpu_of(Device *device) {
    assert(device->kind == ISOMARCH_DEVICE_GPU);
    return device;
}

IsomarchDevice *isomarch_vulkan_create_device(const IsomarchDeviceOptions *options,
                                              const IsomarchVulkanHooks *hooks, IsomarchError *error) {
    return device_wrap(vulkan_create_shared(options, hooks, error), options);
}

IsomarchVulkanQueue isomarch_vulkan_queue(const IsomarchDevice *device) {
    return vulkan_describe_queue(gpu_of(device->device));
}

void isomarch_vulkan_lock_queue(IsomarchDevice *device) { vulkan_lock_queue(gpu_of(device->device)); }
void isomarch_vulkan_unlock_queue(IsomarchDevice *device) { vulkan_unlock_queue(gpu_of(device->device)); }

static const DeviceImage *show(Job *job, PlanStage stage, PlanImage image, IsomarchError *error) {
    if (!job->plan.shapes[image].channels) return error_set(error, "this picture has no depth"), nullptr;
    return job_run(job, stage, &(double){}, error) ? job->images[image] : nullptr;
}

bool isomarch_vulkan_copy_eye(IsomarchScene *scene, int eye, const IsomarchVulkanTarget *target,
                              IsomarchError *error) {
    const IsomarchFrame *frame = &scene->drawn_frame;
    if (!scene_has_picture(scene) || !frame->stereo.layout || eye < 0 || eye >= STEREO_EYE_COUNT ||
        frame->region.width < frame->width || frame->region.height < frame->height)
        return error_set(error, "there is no whole picture of that eye");
    const DeviceImage *color, *depth = nullptr;
    if (scene->player) {
        if (target->depth) return shader_refuse(scene, "depth", error);
        color = shader_show(scene, eye, true, error);
    } else {
        Job *job = eye ? &scene->second_eye : scene->drawn;
        PLAN_SET(&scene->planner, "near", float, target->near);
        if (target->depth && !(depth = show(job, PLAN_SHOW_DEPTH, PLAN_HEADSET_DEPTH, error))) return false;
        color = show(job, PLAN_SHOW, PLAN_DISPLAY, error);
    }
    return color && vulkan_copy_to_target(gpu_of(scene->device), color, depth, target, error);
}
