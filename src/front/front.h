// The front end: GLSL, or SPIR-V made from it at build time, to IR.

#pragma once

#include "base/error.h"
#include "ir/builder.h"

typedef struct FrontProgram FrontProgram;

// Text that is compiled as a file of this name would be. With no name, it is ours, and has no lines to blame.
typedef struct FrontPart {
    const char *name, *text;
} FrontPart;

enum { FRONT_CHANNELS = 4 };
typedef enum FrontTextureShape {
    FRONT_TEXTURE_FLAT,
    FRONT_TEXTURE_VOLUME,
    FRONT_TEXTURE_CUBE
} FrontTextureShape;

typedef struct FrontInput {
    const IsomarchSceneOptions *options;
    const FrontPart *parts; // one after another, in place of the options' file
    size_t part_count;
    FrontTextureShape channels[FRONT_CHANNELS]; // of iChannel0 and the rest
    bool is_webgl;                              // GL_ES is defined, and __VERSION__ is 300
    bool is_fragmentarium;
} FrontInput;

// The options' file, or their source text. Its name is null on failure.
FrontPart front_read(Arena *arena, const IsomarchSceneOptions *options, IsomarchError *error);
// Whether the word is in the text, outside its comments.
bool front_mentions(const char *text, const char *word);
FrontProgram *front_compile_input(Arena *arena, const FrontInput *input, IsomarchError *error);
// Both of those.
FrontProgram *front_compile(Arena *arena, const IsomarchSceneOptions *options, IsomarchError *error);
FrontProgram *front_load(Arena *arena, const uint32_t *words, size_t count);
// The text of one of its files, by the name that sites give; null if it has no such file.
const char *front_file_text(const FrontProgram *program, const char *name);
// The program as SPIR-V, without the header.
const uint32_t *front_words(const FrontProgram *program, size_t *count);

bool front_is_fragmentarium(const char *text);
// The options hold the source text. The distance function is FRONT_FRAGMENTARIUM_ENTRY.
FrontProgram *front_compile_fragmentarium(Arena *arena, const IsomarchSceneOptions *options,
                                          IsomarchError *error);
#define FRONT_FRAGMENTARIUM_ENTRY "isomarch_distance"

typedef struct FrontUniform {
    IsomarchParameter parameter; // with no components if it is a matrix, array, struct or sampler
    bool standard;               // one of Shadertoy's
    uint32_t slot, size;         // counted from the program's first slot
    const char *file;            // that a Fragmentarium file names for a sampler, or null
} FrontUniform;

typedef struct FrontUniforms {
    ARRAY(FrontUniform) list;
    ARRAY(IrWord) initial; // for each slot
} FrontUniforms;

const FrontUniforms *front_uniforms(const FrontProgram *program);
// Null if there is none of that name.
const FrontUniform *front_find_uniform(const FrontProgram *program, const char *name);

// Writes values in the uniform's own types, as many as it has room for. `slots` are the program's.
void front_store_uniform(const FrontUniform *uniform, const double *values, size_t count, IrWord *slots);

// Names a function of a program; 0 is none.
typedef uint32_t FrontFunction;

// The function after this one, or the first if it is 0; 0 after the last.
FrontFunction front_next_function(const FrontProgram *program, FrontFunction function);
FrontFunction front_find_function(const FrontProgram *program, const char *name);
// The distance function: the one called `name`, or if that is null the likeliest. Its first parameter is a
// vec3, unless it is flat.
FrontFunction front_find_distance(const FrontProgram *program, const char *name, IsomarchError *error);
// Whether it takes a vec2 first, and returns a float.
bool front_is_flat(const FrontProgram *program, FrontFunction function);
// How much evidence there is for that choice; 0 if there is none to make.
enum { FRONT_MARCHED_EVIDENCE = 3 }; // the least for a function with more than its signature to show
int front_rate_distance(const FrontProgram *program, const char *name);
// How often the program's text reads one scalar of the function's result on its own.
int front_count_reads(const FrontProgram *program, FrontFunction function, uint32_t output);
// Its name, and where it is defined.
IrSite front_describe(const FrontProgram *program, FrontFunction function);
// How GLSL names one scalar of its result: "", ".y", ".gap".
const char *front_output_name(const FrontProgram *program, FrontFunction function, uint32_t output);

// May stand in for a call of the named function, by filling in `results` and returning true. This is how the
// renderer reaches the scene without sharing a namespace with it.
typedef bool FrontHook(void *context, IrBuilder *builder, const char *name, const IrValue *arguments,
                       IrValue *results);

typedef enum FrontTextureAccess {
    FRONT_TEXTURE_SAMPLE,
    FRONT_TEXTURE_FETCH,
    FRONT_TEXTURE_SIZE
} FrontTextureAccess;

// Any of GLSL's texture functions. What a call does not give is zero.
typedef struct FrontTextureRead {
    const char *sampler; // the uniform's name
    FrontTextureShape shape;
    FrontTextureAccess access;
    IrValue point[3], level; // floats to sample, and otherwise ints
    IrValue offset[3];
    bool has_gradients; // if so, `level` is added to the one that they give
    IrValue along_x[3], along_y[3];
} FrontTextureRead;

typedef struct FrontTextures {
    // Gives four floats, or three ints for a size; false if it does not know the sampler, or with an error.
    bool (*read)(void *context, IrBuilder *builder, const FrontTextureRead *read, IrValue *result,
                 IsomarchError *error);
    void *context;
} FrontTextures;

typedef struct FrontLinks {
    IrModule *module;
    uint32_t first_slot; // of the program's uniforms
    FrontHook *hook;     // may be null
    void *context;
    bool returns_parameters; // after the result come the parameters, as the function leaves them
    FrontTextures textures;  // may be zero
    bool names_functions;    // code with no lines gets sites that name its functions, and not its caller's
    // It runs as a fragment shader: two first parameters give gl_FragCoord, derivatives are taken between
    // pixels, and a last output says whether it met `discard`.
    bool is_fragment;
    // A function with no parameters, or 0. Globals, and arguments after a first vec3, are as at its first
    // call of this one.
    FrontFunction caller;
    // If this is given, large functions that are called from many places are not inlined. It gets `context`
    // and each of them, and returns its index as a callee, which must have the same parameters and outputs.
    uint32_t (*add_callee)(void *context, const IrFunction *function);
} FrontLinks;

// The function with every call inlined, starting from freshly initialised globals. Its parameters and result
// are flattened to scalars.
const IrFunction *front_lower(const FrontProgram *program, FrontFunction function, const FrontLinks *links,
                              IsomarchError *error);
