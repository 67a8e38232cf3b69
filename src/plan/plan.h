// A frame as data: which kernels run, in what order, over which images. Every device runs the same plan.

#pragma once

#include "plan/field.h"
#include "plan/look.h"
#include "plan/lower.h"
#include "plan/parts.h"

// The images of a plan. The lattices of shaders/renderer/lattice.glsl come last, each half as fine as the one
// before.
enum { PLAN_LATTICE_COUNT = 5, PLAN_PATCH_SHIFT = 3 };
typedef enum PlanImage {
    PLAN_RESULT,
    PLAN_POINTS,
    PLAN_DISPLAY,
    PLAN_CORNERS, // this and the next are of shaders/renderer/patches.glsl
    PLAN_FILLINGS,
    PLAN_LENDER, // the result of the eye that is drawn first
    PLAN_HEADSET_DEPTH,
    PLAN_LATTICE,
    PLAN_IMAGE_COUNT = PLAN_LATTICE + PLAN_LATTICE_COUNT
} PlanImage;

typedef struct PlanShape {
    int channels; // 0 for an image that the plan does not use
    int shift;    // it has a pixel at every 2^shift of the picture's, up to the first at or past the far edge
} PlanShape;

// An image's width or height, given the picture's.
static inline int plan_side(PlanShape shape, int side) {
    return ((side + (1 << shape.shift) - 2) >> shape.shift) + 1;
}

// When a step runs: for each sample, or once when the picture is wanted as bytes, or its depth by a headset.
typedef enum PlanStage { PLAN_SAMPLE, PLAN_SHOW, PLAN_SHOW_DEPTH } PlanStage;

typedef struct PlanStep {
    PlanStage stage;
    const IrFunction *kernel;
    PlanImage output;
    PlanImage sources[IR_MAX_IMAGES]; // by the numbers that the kernel loads from
} PlanStep;

enum { PLAN_MAX_STEPS = 12 };

typedef struct Plan {
    PlanShape shapes[PLAN_IMAGE_COUNT];
    PlanStep steps[PLAN_MAX_STEPS];
    size_t step_count;
    int alignment; // a region gives the whole picture's pixels only if its corner is at a multiple of this
} Plan;

// What a plan makes. The pictures are numbered as IsomarchPass is.
typedef enum PlanProduct {
    PLAN_COLOR,
    PLAN_DEPTH,
    PLAN_NORMAL,
    PLAN_STEPS,
    PLAN_SLICE,
    PLAN_DISTANCES,
    PLAN_GRADIENTS,
    PLAN_MATERIALS, // their colours
    PLAN_PRODUCT_COUNT
} PlanProduct;

// What the pixels of the plan being made take from the lattices.
typedef struct PlanSharing {
    bool samples;
    bool visibility[4];
} PlanSharing;

// One scene, linked with the renderer for one kind of device. Uniform slots hold the renderer's, then the
// scene's, then the hoisted values.
typedef struct Planner {
    PlanLowering lowering;
    const FrontProgram *scene, *renderer;
    FrontTextures textures; // the scene's, while it is being linked
    bool is_fragmentarium;
    Field field;
    Look look;
    PlanSharing sharing;
    uint32_t scene_slot;
    ARRAY(IrWord) uniforms;
    FieldForm form; // that the plan being made calls
    uint32_t callees[FIELD_FORM_COUNT]
                    [2]; // of the distance and its gradient, plus one; 0 until a kernel needs it
} Planner;

bool plan_link(Planner *planner, Arena *arena, const IsomarchSceneOptions *options, IsomarchDeviceKind target,
               IsomarchError *error);
Plan plan_create(Planner *planner, PlanProduct product);

// One of the renderer's functions, with its links made.
const IrFunction *plan_renderer_function(Planner *planner, const char *name);
// Lowers a simplified function of the user's, and returns its index as a callee.
uint32_t plan_add_callee(Planner *planner, const IrFunction *function);
// Has a function of uniforms alone run on the host once a frame, and returns the slot of its first output.
uint32_t plan_add_prelude(Planner *planner, const IrFunction *function);
