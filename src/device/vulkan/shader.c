// Supplies the accessors that emit/glsl.h asks for. An image is a storage buffer of rows, which has none of a
// texture's limits on width or on formats of three channels.

#include "device/vulkan/shader.h"

// GL_EXT_spirv_intrinsics names SPIR-V by number. 79 and 80 are NMin and NMax, one instruction on every GPU.
static const char OPENING[] =
    "#extension GL_EXT_spirv_intrinsics : require\n"
    "spirv_instruction(set = \"GLSL.std.450\", id = 79) float least(float a, float b);\n"
    "spirv_instruction(set = \"GLSL.std.450\", id = 80) float greatest(float a, float b);\n"
    "layout(push_constant) uniform Slice {\n"
    "    ivec2 size;\n"
    "    uint width_shift, first_row, row_stride, row_count;\n"
    "    int shapes[3 * MAX_IMAGES];\n"
    "} slice;\n";

// SignedZeroInfNanPreserve for 32 bits. Without it a driver may assume that no value is NaN or infinite.
static const char PRESERVE_NAN[] =
    "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [4466], 4461, 32);\n";

// A fault stays in a register until the pixel is done. Pixels that start after that do nothing, so a loop
// that never ends costs one wave of workgroups its fuel, and not the whole picture.
static const char FUEL[] = "int fault = 0;\n"
                           "int starting_fuel() { return fault == 0 ? FULL_FUEL : 0; }\n"
                           "void note_fuel(int fuel, int site) {\n"
                           "    fault = fuel < 0 && fault == 0 ? site : fault;\n"
                           "#ifdef SOFTWARE\n"
                           "    if (fuel < FULL_FUEL - 32768 && suspect == 0) suspect = site;\n"
                           "#endif\n"
                           "}\n";

// Mesa's software driver silently ends every loop once a shader has made 65,535 rounds in all, long before
// fuel runs out. A last loop of four rounds, which a compiler cannot count, finds that out. If one call burnt
// a good part of those rounds, its loop is taken for endless.
static const char LOOP_LIMIT[] =
    "int suspect = 0;\n"
    "bool loops_are_cut_short() {\n"
    "    uint rounds = 0u;\n"
    "    do rounds = 2u * rounds + 1u; while (rounds < 8u + slice.width_shift);\n"
    "    return rounds < 15u;\n"
    "}\n";

// Four neighbouring lanes make a quad. One whose neighbour has taken another path gets 0.
static const char QUADS[] =
    "#extension GL_KHR_shader_subgroup_quad : require\n"
    "#extension GL_KHR_shader_subgroup_ballot : require\n"
    "#define QUADS\n"
    "float difference(float own, float other, uint bit) {\n"
    "    bool present = subgroupBallotBitExtract(subgroupBallot(true), gl_SubgroupInvocationID ^ bit);\n"
    "    return !present ? 0.0 : (gl_LocalInvocationID.x & bit) == 0u ? other - own : own - other;\n"
    "}\n"
    "float ddx(float a) { return difference(a, subgroupQuadSwapHorizontal(a), 1u); }\n"
    "float ddy(float a) { return difference(a, subgroupQuadSwapVertical(a), 2u); }\n";

static const char MAIN[] =
    "void main() {\n"
    "    uint row = ((slice.first_row + gl_WorkGroupID.y) * slice.row_stride + slice.row_count / 2u) %\n"
    "               slice.row_count;\n"
    "    uint lane = gl_LocalInvocationID.x, shift = slice.width_shift;\n"
    "#ifdef QUADS\n"
    "    uint across = (1u << shift) - 2u; // the lane's second bit becomes the lowest of its row\n"
    "    if (shift < TILE_SHIFT) lane = (lane & ~(across << 1 | 2u)) | (lane >> 1 & across) | (lane & 2u) << "
    "shift - 1u;\n"
    "#endif\n"
    "    int x = int((gl_WorkGroupID.x << shift) + (lane & ((1u << shift) - 1u)));\n"
    "    int y = int((row << (TILE_SHIFT - shift)) + (lane >> shift));\n"
    "    if (x >= slice.size.x || y >= slice.size.y) return;\n"
    "#ifdef BURNS\n"
    "    if (status.fault != 0) return;\n"
    "#endif\n"
    "    store(y * slice.size.x + x, run_kernel(x, y));\n"
    "#ifdef SOFTWARE\n"
    "    if (loops_are_cut_short()) {\n"
    "        status.cut_short = 1;\n"
    "        if (fault == 0) fault = suspect;\n"
    "    }\n"
    "#endif\n"
    "    if (fault != 0) atomicCompSwap(status.fault, 0, fault);\n"
    "}\n";

uint32_t vulkan_uniform_range(const VulkanAdapter *adapter) {
    const uint32_t usual = 1 << 16, limit = adapter->properties.limits.maxUniformBufferRange;
    return limit < usual ? limit : usual;
}

static void declare_uniforms(Text *text, const VulkanAdapter *adapter, uint32_t count) {
    uint32_t vectors = count / 4 + 1;
    bool fits = vectors <= vulkan_uniform_range(adapter) / 16;
    text_format(text, "layout(binding = %d) %s Uniforms { uvec4 uniforms[%u]; };\n",
                fits ? VULKAN_BINDING_UNIFORMS : VULKAN_BINDING_MANY_UNIFORMS,
                fits ? "uniform" : "restrict readonly buffer", vectors);
    text_format(text, "#define read_uniform(slot) uniforms[slot / 4][slot %% 4]\n");
}

static void declare_image(Text *text, int image) {
    text_format(text, "layout(binding = %d) readonly buffer Image%d { float words[]; } image_%d;\n",
                VULKAN_BINDING_IMAGES + image, image, image);
    text_format(text,
                "float load_%d(int x, int y, int channel) {\n"
                "    ivec3 shape = ivec3(slice.shapes[%d], slice.shapes[%d], slice.shapes[%d]);\n"
                "    ivec2 pixel = clamp(ivec2(x, y), ivec2(0), shape.xy - 1);\n"
                "    return image_%d.words[(pixel.y * shape.x + pixel.x) * shape.z + channel];\n"
                "}\n",
                image, 3 * image, 3 * image + 1, 3 * image + 2, image);
}

// A pixel is stored as whole vectors where it can be. An array of uvec3 has gaps.
static void declare_output(Text *text, uint32_t channels) {
    uint32_t width = channels % 4 == 0 ? 4 : channels % 2 == 0 ? 2 : 1, stores = channels / width;
    const char *type = width == 4 ? "uvec4" : width == 2 ? "uvec2" : "uint";
    text_format(text, "layout(binding = %d) writeonly buffer Output { %s pixels[]; };\n",
                VULKAN_BINDING_OUTPUT, type);
    text_format(text, "void store(int at, uvec4 bits[%u]) {\n", emit_vector_count(channels));
    for (uint32_t i = 0, channel = 0; i < stores; i++, channel += width)
        text_format(text, "    pixels[%u * at + %u] = bits[%u].%.*s;\n", stores, i, channel / 4, (int)width,
                    &"xyzw"[channel % 4]);
    text_format(text, "}\n");
}

static void declare_buffers(Text *text, const VulkanAdapter *adapter, const EmittedKernel *kernel) {
    declare_uniforms(text, adapter, kernel->uniform_count);
    text_format(text, "layout(binding = %d) restrict readonly buffer Tables { uint tables[]; };\n",
                VULKAN_BINDING_TABLES);
    text_format(text, "#define read_table(index) tables[index]\n");
    text_format(text, "layout(binding = %d) coherent buffer Status { int fault, cut_short; } status;\n",
                VULKAN_BINDING_STATUS);
    for (int image = 0; image < IR_MAX_IMAGES; image++)
        if (kernel->loads[image]) declare_image(text, image);
}

const char *vulkan_shader_text(Arena *arena, const VulkanAdapter *adapter, const EmittedKernel *kernel,
                               uint32_t channels) {
    Text text = {.arena = arena};
    text_format(&text, "#version 450\n#define MAX_IMAGES %d\n#define FULL_FUEL %d\n#define TILE_SHIFT %du\n",
                IR_MAX_IMAGES, IR_FUEL, VULKAN_TILE_SHIFT);
    text_format(&text, "%s%s", OPENING, adapter->preserves_nan ? PRESERVE_NAN : "");
    text_format(&text, "layout(local_size_x = %d) in;\n", 1 << VULKAN_TILE_SHIFT);
    if (kernel->uses_quads) text_format(&text, "%s", QUADS);
    declare_buffers(&text, adapter, kernel);
    declare_output(&text, channels);
    if (vulkan_is_software(adapter)) text_format(&text, "#define SOFTWARE\n%s", LOOP_LIMIT);
    text_format(&text, "%s%s\n%s\n%s", kernel->burns ? "#define BURNS\n" : "", FUEL, kernel->text, MAIN);
    return text.chars;
}
