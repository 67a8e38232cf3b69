// Drops a ball on a Mandelbulb. The distance says when they touch, and the gradient which way to bounce.

#include <isomarch/isomarch.h>
#include <stdio.h>

static const char SOURCE[] = "#include <isomarch/fractals.glsl>\n"
                             "float sdf(vec3 p) { return min(fractal_mandelbulb(p, 8.0, 8), p.y + 1.2); }";
static const float RADIUS = 0.1F, GRAVITY = 9.8F, BOUNCINESS = 0.7F, TICK = 0.001F;

typedef struct Ball {
    float position[3], velocity[3];
} Ball;

static float dot(const float *a, const float *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// `field` is the distance from the ball's centre, and then its gradient.
static bool bounce(Ball *ball, const float field[4]) {
    const float *normal = &field[1];
    float approach = dot(ball->velocity, normal);
    if (field[0] > RADIUS || approach >= 0) return false;
    float impulse = -(1 + BOUNCINESS) * approach / dot(normal, normal);
    for (int i = 0; i < 3; i++) ball->velocity[i] += impulse * normal[i];
    return true;
}

static bool simulate(IsomarchScene *scene, IsomarchError *error) {
    Ball ball = {.position = {0.1F, 2, 0.2F}};
    for (int tick = 0; tick < 3000; tick++) {
        float field[4], *at = ball.position;
        if (!isomarch_scene_evaluate(scene, &(IsomarchEvaluation){.gradient = true}, at, 1, field, error))
            return false;
        if (bounce(&ball, field))
            printf("%.3f s: bounces at %.3f %.3f %.3f\n", (float)tick * TICK, at[0], at[1], at[2]);
        ball.velocity[1] -= GRAVITY * TICK;
        for (int i = 0; i < 3; i++) at[i] += ball.velocity[i] * TICK;
    }
    return true;
}

int main(void) {
    IsomarchError error;
    // One point at a time is quickest on the CPU.
    IsomarchDevice *device =
        isomarch_device_create(&(IsomarchDeviceOptions){.kind = ISOMARCH_DEVICE_CPU}, &error);
    IsomarchSceneOptions options = {.source = SOURCE};
    IsomarchScene *scene = device ? isomarch_scene_create(device, &options, &error) : nullptr;
    bool done = scene && simulate(scene, &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    isomarch_scene_destroy(scene);
    isomarch_device_destroy(device);
    return !done;
}
