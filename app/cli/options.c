// Every option of every command.

#include "cli/options.h"

#include <math.h>

#define VALUE_TYPE(...) (&(const ValueType){__VA_ARGS__})
#define TEXT(what) VALUE_TYPE(.parse = value_parse_text, .expected = (what))
#define INTEGER(most)                                                                                        \
    VALUE_TYPE(value_parse_integer, "a whole number from 1 to " #most, 1, (most), .choices = nullptr)

static_assert(ISOMARCH_MAX_IMAGE_SIDE == 65536, "the messages name this limit");
static_assert(ISOMARCH_MAX_SAMPLES == 65536, "the messages name this limit");
static_assert(ISOMARCH_MAX_STEPS == 65536, "the messages name this limit");
static_assert(ISOMARCH_MAX_RESOLUTION == 8192, "the messages name this limit");

static const char *const pass_names[] = {
    [ISOMARCH_PASS_COLOR] = "color", [ISOMARCH_PASS_DEPTH] = "depth", [ISOMARCH_PASS_NORMAL] = "normal",
    [ISOMARCH_PASS_STEPS] = "steps", [ISOMARCH_PASS_SLICE] = "slice", nullptr,
};
static const char *const shading_names[] = {
    [ISOMARCH_SHADING_DEFAULT] = "scene",
    [ISOMARCH_SHADING_DIRECT] = "direct",
    [ISOMARCH_SHADING_PATH] = "path",
    [ISOMARCH_SHADING_CLAY] = "clay",
    [ISOMARCH_SHADING_NORMALS] = "normals",
    [ISOMARCH_SHADING_GLOW] = "glow",
    nullptr,
};
static const char *const projection_names[] = {
    [ISOMARCH_PROJECTION_DEFAULT] = "scene",
    [ISOMARCH_PROJECTION_PERSPECTIVE] = "perspective",
    [ISOMARCH_PROJECTION_ORTHOGRAPHIC] = "orthographic",
    [ISOMARCH_PROJECTION_PANORAMA] = "panorama",
    nullptr,
};
static const char *const unit_names[] = {
    [ISOMARCH_UNIT_DEFAULT] = "none", [ISOMARCH_UNIT_MILLIMETRE] = "mm", [ISOMARCH_UNIT_CENTIMETRE] = "cm",
    [ISOMARCH_UNIT_METRE] = "m",      [ISOMARCH_UNIT_INCH] = "in",       nullptr,
};
static const char *const stereo_names[] = {
    [ISOMARCH_STEREO_OFF] = "off",
    [ISOMARCH_STEREO_SIDE_BY_SIDE] = "side-by-side",
    [ISOMARCH_STEREO_OVER_UNDER] = "over-under",
    [ISOMARCH_STEREO_ANAGLYPH] = "anaglyph",
    [STEREO_AUTO] = "auto",
    nullptr,
};
static const char *const device_names[] = {
    [ISOMARCH_DEVICE_AUTO] = "auto",
    [ISOMARCH_DEVICE_CPU] = "cpu",
    [ISOMARCH_DEVICE_GPU] = "gpu",
    nullptr,
};

// clang-format off
static const ValueType
    any_number      = {value_parse_float, "a number", -INFINITY, INFINITY, .choices = nullptr},
    positive_number = {value_parse_float, "a number above 0", 0, INFINITY, .choices = nullptr},
    angle           = {value_parse_float, "a number of degrees between 0 and 180", 0, 180, .choices = nullptr},
    size            = {value_parse_size, "WIDTHxHEIGHT, each from 1 to 65536", 1, ISOMARCH_MAX_IMAGE_SIDE, .choices = nullptr},
    point           = {value_parse_point, .expected = "three numbers such as 1,0.5,-2"},
    seconds         = {value_parse_double, "a number of seconds above 0", 0, INFINITY, .choices = nullptr},
    rate            = {value_parse_rate, "a rate between 0 and 2000, such as 24, 12.5 or 30000/1001", 0, 2000, .choices = nullptr},
    budget          = {value_parse_budget, .expected = "a time or a rate, such as 11.1ms or 90fps"},
    plane           = {value_parse_plane, .expected = "x, y or z, one of those with its value such as y=0.5, or a normal such as 1,1,0"},
    ray             = {value_parse_ray, "a pixel such as 640,360, or two different points such as -2,1,0:0,0,0", 0, ISOMARCH_MAX_IMAGE_SIDE, .choices = nullptr},
    shard           = {value_parse_shard, .expected = "I/N, with I from 0 to N - 1"},
    setting         = {value_parse_setting, .expected = "NAME=VALUE, with one to four numbers, true or false"},
    definition      = {value_parse_definition, .expected = "NAME or NAME=VALUE"},
    directory       = {value_parse_texts, .expected = "a directory"},
    pass            = {value_parse_choice, "color, depth, normal, steps or slice", .choices = pass_names},
    amount          = {value_parse_amount, .expected = "a number, 0 or more"},
    shading         = {value_parse_choice, "scene, direct, path, clay, normals or glow", .choices = shading_names},
    projection      = {value_parse_choice, "scene, perspective, orthographic or panorama", .choices = projection_names},
    box             = {value_parse_box, .expected = "a low corner and then a high one, such as -1,-1,-1,1,1,1"},
    unit            = {value_parse_choice, "none, mm, cm, m or in", .choices = unit_names},
    count           = {value_parse_integer, "a whole number from 0 to 2000000000", 0, 2e9, .choices = nullptr},
    stereo          = {value_parse_choice, "side-by-side, over-under, anaglyph, auto or off", .choices = stereo_names,
                       .implied = "auto"},
    foveation       = {value_parse_float, "a number above 0", 0, INFINITY, .implied = "1"},
    device          = {value_parse_choice, "auto, cpu or gpu", .choices = device_names};

#define FIELD(name) offsetof(Arguments, name)

const Option options[] = {
    {OPTIONS_OUTPUT, "-o", "--output", "FILE", TEXT("a file name"), FIELD(output),
     "the file to write; a failure leaves it as it was"},
    {OPTIONS_CHECK, nullptr, "--dump-ir", nullptr, nullptr, FIELD(dump_ir),
     "print the distance function as the compiler sees it"},
    {OPTIONS_EVAL, nullptr, "--gradient", nullptr, nullptr, FIELD(gradient),
     "write (N, 4): the distance, then its exact gradient"},
    {OPTIONS_BENCH, nullptr, "--frames", "N", INTEGER(1000000), FIELD(frames),
     "how many to draw (10; profile: up to 15; vr: any)"},
    {OPTIONS_PROFILE, nullptr, "--json", nullptr, nullptr, FIELD(json),
     "print every figure as JSON, in place of the summary"},
    {OPTIONS_PROFILE, nullptr, "--budget", "TIME", &budget, FIELD(budget),
     "fail if a frame takes longer: 11.1ms, 90fps"},
    {OPTIONS_SLICE, nullptr, "--plane", "PLANE", &plane, FIELD(plane),
     "x, y=0.5, or a normal such as 1,1,0 (z)"},
    {OPTIONS_SLICE, nullptr, "--span", "DISTANCE", &positive_number, FIELD(span),
     "the picture's height, in the scene's units"},
    {OPTIONS_SLICE, nullptr, "--ray", "RAY", &ray, FIELD(ray),
     "a pixel of the scene's picture, or X,Y,Z:X,Y,Z"},
    {OPTIONS_VIDEO, nullptr, "--duration", "SECONDS", &seconds, FIELD(duration),
     "how long the film is (5, or to the last keyframe)"},
    {OPTIONS_VIDEO, nullptr, "--fps", "RATE", &rate, FIELD(rate),
     "frames a second: 24, 12.5, 30000/1001 (30)"},
    {OPTIONS_VIDEO, nullptr, "--turntable", nullptr, nullptr, FIELD(turntable),
     "circle the target once, so that the film loops"},
    {OPTIONS_VIDEO, nullptr, "--keyframes", "FILE", TEXT("a file name"), FIELD(keyframes),
     "lines such as: 2.5 --eye 0,1,4 --set radius=0.8"},
    {OPTIONS_FARM, nullptr, "--shard", "I/N", &shard, FIELD(shard),
     "draw share I, from 0, of N of the frames or tiles"},
    {OPTIONS_FARM, nullptr, "--assemble", nullptr, nullptr, FIELD(assemble),
     "check what the shards have drawn, and join it"},
    {OPTIONS_GRID, nullptr, "--resolution", "N", INTEGER(8192), FIELD(resolution),
     "steps along the longest side (mesh: 256; sample: 128)"},
    {OPTIONS_GRID, nullptr, "--cell", "SIZE", &positive_number, FIELD(cell),
     "the size of a step, in place of a resolution"},
    {OPTIONS_GRID, nullptr, "--bounds", "X,Y,Z,X,Y,Z", &box, FIELD(bounds),
     "keep to the box between these corners (all of it)"},
    {OPTIONS_MESH, nullptr, "--offset", "DISTANCE", &any_number, FIELD(offset),
     "move the surface outwards, or inwards if negative"},
    {OPTIONS_MESH, nullptr, "--no-thickening", nullptr, nullptr, FIELD(no_thickening),
     "add no offset to a surface that has no inside"},
    {OPTIONS_MESH, nullptr, "--triangles", "N", INTEGER(1000000000), FIELD(triangles),
     "simplify to at most this many"},
    {OPTIONS_MESH, nullptr, "--error", "DISTANCE", &positive_number, FIELD(error),
     "simplify while the surface moves about this little"},
    {OPTIONS_MESH, nullptr, "--scale", "FACTOR", &positive_number, FIELD(scale),
     "multiply the finished mesh (1)"},
    {OPTIONS_MESH, nullptr, "--units", "NAME", &unit, FIELD(unit),
     "what one unit of it is: mm, cm, m or in (none)"},
    {OPTIONS_MESH, nullptr, "--z-up", nullptr, nullptr, FIELD(z_up),
     "stand it on a printer's bed: the scene's +y is +z"},
    {OPTIONS_SAMPLE, nullptr, "--uniform", "N", &count, FIELD(uniform),
     "points spread evenly through the bounds"},
    {OPTIONS_SAMPLE, nullptr, "--near", "N", &count, FIELD(near),
     "points near the surface"},
    {OPTIONS_SAMPLE, nullptr, "--surface", "N", &count, FIELD(surface),
     "points spread evenly over the surface"},
    {OPTIONS_SAMPLE, nullptr, "--spread", "DISTANCE", &positive_number, FIELD(spread),
     "of the near points (1% of the longest side)"},
    {OPTIONS_SAMPLE, nullptr, "--seed", "N", &count, FIELD(seed),
     "picks other points (0)"},
    {OPTIONS_SERVE, nullptr, "--port", "N", INTEGER(65535), FIELD(port),
     "the port on 127.0.0.1 (any that is free)"},
    {OPTIONS_GENERAL, "-h", "--help", nullptr, nullptr, FIELD(help),
     "show this help"},

    {OPTIONS_SCENE, nullptr, "--entry", "FUNCTION", TEXT("a function's name"), FIELD(entry),
     "the distance function (sdf, or the likeliest)"},
    {OPTIONS_SCENE, nullptr, "--set", "NAME=VALUE", &setting, FIELD(settings),
     "set a uniform: radius=0.5, tint=1,0.5,0, hollow=true"},
    {OPTIONS_SCENE, "-D", "--define", "NAME[=VALUE]", &definition, FIELD(definitions),
     "define a macro"},
    {OPTIONS_SCENE, "-I", "--include", "DIR", &directory, FIELD(include_directories),
     "also look here for #include files"},
    {OPTIONS_SCENE, nullptr, "--preset", "NAME", TEXT("a preset's name"), FIELD(preset),
     "a Fragmentarium file's preset (Default)"},
    {OPTIONS_SCENE, nullptr, "--lift", nullptr, nullptr, FIELD(lift),
     "use a Shadertoy shader's distance function as a scene"},
    {OPTIONS_SCENE, nullptr, "--media", "DIR", TEXT("a directory"), FIELD(media),
     "where a Shadertoy shader's textures are"},
    {OPTIONS_SCENE, nullptr, "--channel0", "FILE", TEXT("a file name"), FIELD(channels[0]),
     "a PNG or JPEG picture for iChannel0"},
    {OPTIONS_SCENE, nullptr, "--channel1", "FILE", TEXT("a file name"), FIELD(channels[1]),
     "a PNG or JPEG picture for iChannel1"},
    {OPTIONS_SCENE, nullptr, "--channel2", "FILE", TEXT("a file name"), FIELD(channels[2]),
     "a PNG or JPEG picture for iChannel2"},
    {OPTIONS_SCENE, nullptr, "--channel3", "FILE", TEXT("a file name"), FIELD(channels[3]),
     "a PNG or JPEG picture for iChannel3"},
    {OPTIONS_SCENE, nullptr, "--time", "SECONDS", &any_number, FIELD(time),
     "the value of iTime (0)"},

    {OPTIONS_CAMERA, nullptr, "--eye", "X,Y,Z", &point, FIELD(eye),
     "where the camera is (placed to frame the scene)"},
    {OPTIONS_CAMERA, nullptr, "--target", "X,Y,Z", &point, FIELD(target),
     "what it looks at (the scene's centre)"},
    {OPTIONS_CAMERA, nullptr, "--up", "X,Y,Z", &point, FIELD(up),
     "which way is up (0,1,0)"},
    {OPTIONS_CAMERA, nullptr, "--fov", "DEGREES", &angle, FIELD(fov),
     "the vertical field of view (45)"},
    {OPTIONS_CAMERA, nullptr, "--far", "DISTANCE", &positive_number, FIELD(far),
     "where rays give up (20, or more for a distant eye)"},
    {OPTIONS_CAMERA, nullptr, "--projection", "NAME", &projection, FIELD(projection),
     "perspective, orthographic or panorama (perspective)"},
    {OPTIONS_CAMERA, nullptr, "--aperture", "RADIUS", &amount, FIELD(aperture),
     "of the lens, for depth of field (0)"},
    {OPTIONS_CAMERA, nullptr, "--focus", "DISTANCE", &positive_number, FIELD(focus),
     "what is sharp (the target)"},
    {OPTIONS_CAMERA, nullptr, "--shutter", "SECONDS", &amount, FIELD(shutter),
     "how long the picture spans, for motion blur (0)"},

    {OPTIONS_PICTURE, nullptr, "--size", "WxH", &size, FIELD(size),
     "in pixels (1280x720)"},
    {OPTIONS_PICTURE, nullptr, "--pass", "NAME", &pass, FIELD(pass),
     "color, depth, normal, steps or slice (color)"},
    {OPTIONS_PICTURE, nullptr, "--shading", "NAME", &shading, FIELD(shading),
     "scene, direct, path, clay, normals or glow (scene)"},
    {OPTIONS_PICTURE, nullptr, "--transparent", nullptr, nullptr, FIELD(transparent),
     "alpha in place of the background, in PNG or EXR"},
    {OPTIONS_PICTURE, nullptr, "--samples", "N", INTEGER(65536), FIELD(samples),
     "rays a pixel; 1 is its centre (5 to 128; bench: 1)"},
    {OPTIONS_PICTURE, nullptr, "--steps", "N", INTEGER(65536), FIELD(steps),
     "the most steps that a ray takes (512)"},
    {OPTIONS_PICTURE, nullptr, "--tolerance", "PIXELS", &positive_number, FIELD(tolerance),
     "how near the surface is a hit (0.5)"},
    {OPTIONS_PICTURE, nullptr, "--plain", nullptr, nullptr, FIELD(plain),
     "the textbook loop, with every acceleration off"},

    {OPTIONS_STEREO, nullptr, "--stereo", "[LAYOUT]", &stereo, FIELD(stereo),
     "two eyes: side-by-side, over-under or anaglyph"},
    {OPTIONS_STEREO, nullptr, "--ipd", "DISTANCE", &positive_number, FIELD(ipd),
     "between the eyes (0.064, scaled to the scene)"},
    {OPTIONS_STEREO, nullptr, "--foveate", "[AMOUNT]", &foveation, FIELD(foveation),
     "give up detail outside the central 20 degrees (1)"},

    {OPTIONS_DEVICE, nullptr, "--device", "KIND", &device, FIELD(device),
     "auto, cpu or gpu (auto: a real GPU, else the CPU)"},
    {OPTIONS_DEVICE, nullptr, "--threads", "N", INTEGER(1024), FIELD(threads),
     "CPU threads (one a core)"},
    {OPTIONS_DEVICE, nullptr, "--cpu", "NAME", TEXT("a processor's name"), FIELD(cpu),
     "the processor, as LLVM names it (this one)"},
    {OPTIONS_DEVICE, nullptr, "--no-cache", nullptr, nullptr, FIELD(no_cache),
     "neither read nor write the cache of compiled code"},
    {0},
};
// clang-format on

const char *option_group_title(OptionGroup group) {
    switch (group) {
    case OPTIONS_SCENE: return "Scene";
    case OPTIONS_CAMERA: return "Camera";
    case OPTIONS_PICTURE: return "Picture";
    case OPTIONS_STEREO: return "Stereo";
    case OPTIONS_DEVICE: return "Device";
    default: return "Options";
    }
}
