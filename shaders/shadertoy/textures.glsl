// OpenGL's texture functions, made of plain loads, so that every device filters alike.
//
// A texture is one image. Its layers, which are a cube's faces or a volume's slices, lie one above another, and
// its mipmap levels side by side.

const int FLAT = 0, VOLUME = 1, CUBE = 2;
const int NEAREST = 0, LINEAR = 1, MIPMAP = 2;
const int MOST_LEVELS = 14;

struct Sampler {
    int shape, filtering;
    bool repeats, is_srgb;
    bool is_bytes; // a texel is four bytes in one channel, and not four floats
};

// src/plan/textures.c replaces each call of these. The sampler is a constant, so the code for others folds away.
Sampler this_sampler() { return Sampler(0, 0, false, false, false); }
ivec3 this_size() { return ivec3(0); }
vec4 load_texel(ivec2 pixel) { return vec4(0); }

// ---- Levels ----

struct Level {
    ivec2 size;
    int left;
};

ivec2 level_size(ivec3 size, int level) { return max(size.xy >> level, 1); }
// Room for every earlier level, however their sizes were rounded.
int level_left(ivec3 size, int level) { return 2 * size.x - (2 * size.x >> level) + level; }

int last_level() {
    if (this_sampler().filtering != MIPMAP) return 0;
    return min(findMSB(max(this_size().x, this_size().y)), MOST_LEVELS - 1);
}

Level level_at(int level) { return Level(level_size(this_size(), level), level_left(this_size(), level)); }

vec3 decode_srgb(vec3 encoded) {
    return mix(pow(abs(encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThan(encoded, vec3(0.04045)));
}

vec4 texel(Level level, ivec2 pixel, int layer) {
    vec4 value = load_texel(pixel + ivec2(level.left, layer * level.size.y));
    if (this_sampler().is_bytes) value = vec4(ivec4(floatBitsToInt(value.x)) >> ivec4(0, 8, 16, 24) & 255) / 255.0;
    if (this_sampler().is_srgb) value.rgb = decode_srgb(value.rgb);
    return value;
}

// ---- Filtering within a level ----

// Along one axis: the texels on either side of a coordinate, and how far it is from the first to the second.
struct Span {
    int low, high;
    float share;
};

Span span_at(float coordinate, int size) {
    float last = float(size - 1);
    if (this_sampler().repeats) coordinate = fract(coordinate);
    coordinate *= float(size);
    if (this_sampler().filtering == NEAREST) return Span(int(clamp(coordinate, 0.0, last)), 0, 0.0);
    coordinate = this_sampler().repeats ? coordinate - 0.5 : clamp(coordinate - 0.5, 0.0, last);
    // Texture units keep 8 bits of a share, so a read meant for one texel of a buffer gets just that.
    if (!this_sampler().is_bytes) coordinate = round(256.0 * coordinate) / 256.0;
    int low = int(floor(coordinate)), high = low + 1;
    if (this_sampler().repeats) return Span(low < 0 ? size - 1 : low, high < size ? high : 0, fract(coordinate));
    return Span(low, min(high, size - 1), fract(coordinate));
}

// Buffers hold data, in which a NaN or an infinity must not spread to a neighbour of weight zero.
vec4 weigh(vec4 low, vec4 high, float share) {
    return !this_sampler().is_bytes && share == 0.0 ? low : low + share * (high - low);
}

vec4 bilinear(Level level, vec2 point, int layer) {
    Span x = span_at(point.x, level.size.x), y = span_at(point.y, level.size.y);
    vec4 first = texel(level, ivec2(x.low, y.low), layer);
    if (this_sampler().filtering == NEAREST) return first;
    return weigh(weigh(first, texel(level, ivec2(x.high, y.low), layer), x.share),
                 weigh(texel(level, ivec2(x.low, y.high), layer), texel(level, ivec2(x.high, y.high), layer), x.share),
                 y.share);
}

vec4 sample_volume(Level level, vec3 point) {
    Span z = span_at(point.z, this_size().z);
    if (this_sampler().filtering == NEAREST) return bilinear(level, point.xy, z.low);
    return weigh(bilinear(level, point.xy, z.low), bilinear(level, point.xy, z.high), z.share);
}

// ---- Cubes: the faces are +x, -x, +y, -y, +z and -z ----

int cube_face(vec3 direction) {
    vec3 size = abs(direction);
    if (size.z >= max(size.x, size.y)) return direction.z < 0.0 ? 5 : 4;
    if (size.y >= size.x) return direction.y < 0.0 ? 3 : 2;
    return direction.x < 0.0 ? 1 : 0;
}

// A vector in a face's own axes: across, down and out.
vec3 to_face(vec3 v, int face) {
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    return face < 2 ? vec3(-side * v.z, -v.y, side * v.x)
         : face < 4 ? vec3(v.x, side * v.z, side * v.y)
                    : vec3(side * v.x, -v.y, side * v.z);
}

vec2 cube_point(vec3 direction, int face) {
    vec3 local = to_face(direction, face);
    return 0.5 * local.xy / local.z + 0.5;
}

vec3 cube_direction(vec2 point, int face) {
    vec2 p = 2.0 * point - 1.0;
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    return face < 2 ? vec3(side, -p.y, -side * p.x) : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}

vec4 nearest_on_cube(Level level, vec3 direction) {
    int face = cube_face(direction);
    return texel(level, clamp(ivec2(cube_point(direction, face) * vec2(level.size)), ivec2(0), level.size - 1), face);
}

// A texel that is over the face's edge comes from the next face, so that no seam shows.
vec4 sample_cube(Level level, vec3 direction) {
    if (this_sampler().filtering == NEAREST) return nearest_on_cube(level, direction);
    int face = cube_face(direction);
    vec2 point = cube_point(direction, face) * vec2(level.size) - 0.5, share = fract(point);
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1), weight = mix(1.0 - share, share, corner);
        vec3 towards = cube_direction((floor(point) + corner + 0.5) / vec2(level.size), face);
        sum += weight.x * weight.y * nearest_on_cube(level, towards);
    }
    return sum;
}

// ---- GLSL's functions ----

vec4 sample_level(vec3 point, ivec3 offset, int index) {
    Level level = level_at(index);
    if (this_sampler().shape == CUBE) return sample_cube(level, point);
    point += vec3(offset) / vec3(level.size, this_size().z);
    if (this_sampler().shape == VOLUME) return sample_volume(level, point);
    return bilinear(level, point.xy, 0);
}

vec4 texture_finest(vec3 point, ivec3 offset) { return sample_level(point, offset, 0); }

vec4 texture_between_levels(vec3 point, ivec3 offset, float level) {
    level = clamp(level, 0.0, float(last_level()));
    int index = int(level);
    vec4 sum = vec4(0);
    do {
        sum += (1.0 - abs(level - float(index))) * sample_level(point, offset, index);
    } while (float(index++) < level);
    return sum;
}

// How many texels one pixel's step moves the point by.
vec2 footprint(vec3 point, vec3 change) {
    if (this_sampler().shape != CUBE) return change.xy * vec2(this_size().xy);
    int face = cube_face(point);
    vec3 p = to_face(point, face), d = to_face(change, face);
    return 0.5 * float(this_size().x) * (d.xy * p.z - p.xy * d.z) / (p.z * p.z);
}

float texture_level(vec3 point, vec3 along_x, vec3 along_y) {
    vec2 x = footprint(point, along_x), y = footprint(point, along_y);
    return 0.5 * log2(max(dot(x, x), dot(y, y)));
}

// As in WebGL, a texel that does not exist is zero.
vec4 texture_fetch(ivec3 point, ivec3 offset, int index) {
    Level level = level_at(clamp(index, 0, last_level()));
    point += offset;
    bool exists = all(lessThan(uvec4(point, index), uvec4(level.size, this_size().z, last_level() + 1)));
    vec4 value = texel(level, point.xy, point.z);
    return exists ? value : vec4(0);
}

ivec4 texture_size(int level) { return ivec4(level_size(this_size(), level), this_size().z, 0); }
