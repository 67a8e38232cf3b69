// Draws a scene into memory, and prints it as characters.

#include <isomarch/isomarch.h>
#include <stdio.h>

enum { WIDTH = 48, HEIGHT = 32 };

int main(void) {
    const char *source = "uniform float thickness;"
                         "float sdf(vec3 p) { return length(vec2(length(p.xz) - 1.0, p.y)) - thickness; }";
    IsomarchFrame frame = {.width = WIDTH, .height = HEIGHT, .transparent = true};
    uint8_t pixels[HEIGHT][WIDTH][4];
    IsomarchError error;

    IsomarchDevice *device = isomarch_device_create(&(IsomarchDeviceOptions){}, &error);
    IsomarchSceneOptions options = {.source = source};
    IsomarchScene *scene = device ? isomarch_scene_create(device, &options, &error) : nullptr;
    bool drawn = scene && isomarch_scene_set(scene, "thickness", &(double){0.3}, 1, &error) &&
                 isomarch_scene_find_camera(scene, &frame, &frame.camera, &error) &&
                 isomarch_scene_draw(scene, &frame, nullptr, &error) &&
                 isomarch_scene_read_rgba8(scene, &pixels[0][0][0], &error);
    if (!drawn) fprintf(stderr, "%s\n", error.message);

    for (int y = 0; drawn && y < HEIGHT; y += 2, putchar('\n'))
        for (int x = 0; x < WIDTH; x++) putchar(" .:-=+*#@"[pixels[y][x][3] ? 1 + pixels[y][x][1] / 32 : 0]);

    isomarch_scene_destroy(scene);
    isomarch_device_destroy(device);
    return !drawn;
}
