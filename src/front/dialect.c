// Works on tokens, with just enough grammar to recognise a declaration:
//
// - A name that only newer GLSL reserves is renamed, and so is the scene's own `main`.
// - The texture functions of older GLSL get their present names.
// - `out` parameters become `inout`, as in browsers on Windows, so one that is not set keeps its value.
// - A global constant that glslang cannot fold, such as an inverse, becomes a variable.
// - A function that is declared and never defined, which crashes glslang, gets a body that lowering refuses.
// - A uniform that is declared again, as by a Fragmentarium file that we give its settings, is declared once.
// - A stray semicolon between declarations, or after a function, is dropped.
// - Shadertoy's uniforms are declared, unless the scene declares them.
// - `float x;` in a function becomes `float unset_x, x = unset_x;`. Every variable starts as zero, but SPIR-V
//   hoists declarations out of loops, so only an initialiser can zero it again each time round.

#include "front/dialect.h"

#include "front/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define RENAMED "_isomarch_name"

static const char RESERVED[] =
    " main sample sampler buffer texture3D filter shared patch common "
    "partition active input output half fixed resource subroutine precise coherent "
    "restrict readonly writeonly volatile noperspective superp external interface ";
static const char UNFOLDED[] =
    " inverse transpose determinant matrixCompMult outerProduct modf packHalf2x16 unpackHalf2x16 "
    "packUnorm2x16 unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16 floatBitsToInt floatBitsToUint "
    "intBitsToFloat uintBitsToFloat sinh cosh tanh asinh acosh atanh ";
static const char *const OLDER_NAMES[][2] = {{"texture2D", "texture"},
                                             {"textureCube", "texture"},
                                             {"texture2DProj", "textureProj"},
                                             {"texture2DProjLod", "textureProjLod"},
                                             {"texture2DGrad", "textureGrad"},
                                             {"texture2DLod", "textureLod"},
                                             {"textureCubeLod", "textureLod"},
                                             {"texture2DLodEXT", "textureLod"},
                                             {"texture2DGradEXT", "textureGrad"},
                                             {"varying", "in"}};
static const char NOT_TYPES[] = " return else do case break continue discard struct precision ";
static const char QUALIFIERS[] = " const uniform in out highp mediump lowp flat varying ";

static const struct {
    const char *name, *declaration;
} STANDARD_UNIFORMS[] = {
    {"iResolution", "vec3 iResolution"},
    {"iTime", "float iTime"},
    {"iGlobalTime", "float iGlobalTime"},
    {"iTimeDelta", "float iTimeDelta"},
    {"iFrameRate", "float iFrameRate"},
    {"iFrame", "int iFrame"},
    {"iMouse", "vec4 iMouse"},
    {"iDate", "vec4 iDate"},
    {"iSampleRate", "float iSampleRate"},
    {"iChannelTime", "float iChannelTime[4]"},
    {"iChannelResolution", "vec3 iChannelResolution[4]"},
    {"iChannel0", nullptr},
    {"iChannel1", nullptr},
    {"iChannel2", nullptr},
    {"iChannel3", nullptr},
};
static const char *const SAMPLERS[] = {[FRONT_TEXTURE_FLAT] = "sampler2D",
                                       [FRONT_TEXTURE_VOLUME] = "sampler3D",
                                       [FRONT_TEXTURE_CUBE] = "samplerCube"};
enum { STANDARD_COUNT = COUNT_OF(STANDARD_UNIFORMS) };

typedef struct Token {
    const char *lead; // the blanks and directives before it
    const char *text;
    int length;
    const char *replacement;            // or null
    const struct Token *declarator_end; // on the name of a variable with no initialiser: the token after it
} Token;

typedef struct Translator {
    Arena *arena;
    ARRAY(Token *) prototypes, definitions; // the names of functions
    ARRAY(Token) tokens;                    // the last is empty
    bool mentioned[STANDARD_COUNT], declared[STANDARD_COUNT];
    bool defines_older[COUNT_OF(OLDER_NAMES)];
    Text unfolded; // names that no constant may depend on, each between spaces
    Text uniforms; // likewise, those declared so far
} Translator;

static bool is_name(const Token *token) {
    return source_is_word_character(*token->text) && !isdigit((unsigned char)*token->text);
}

static bool is(const Token *token, const char *text) {
    return !strncmp(token->text, text, (size_t)token->length) && !text[token->length];
}

// `words` has a space before and after each.
static bool is_among(const Token *token, const char *words) {
    size_t length = (size_t)token->length;
    for (const char *at = words; is_name(token) && (at = memmem(at, strlen(at), token->text, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static void tokenize(Arena *arena, Translator *translator, const char *at) {
    Token token;
    do {
        token = (Token){.lead = at};
        while (isspace((unsigned char)*at) || *at == '#') at += *at == '#' ? strcspn(at, "\n") : 1;
        token.text = at;
        while (source_is_word_character(*at)) at++;
        if (at == token.text && *at) at++;
        token.length = (int)(at - token.text);
        ARRAY_PUSH(arena, &translator->tokens, token);
    } while (token.length);
}

static void note_standard(const Token *token, bool *flags) {
    for (int i = 0; i < STANDARD_COUNT && *token->text == 'i'; i++)
        flags[i] |= is(token, STANDARD_UNIFORMS[i].name);
}

// The next token that is one of the characters in `stops` and not inside brackets, or the end.
static Token *skip_to(Token *token, const char *stops) {
    for (int depth = 0; token->length && (depth > 0 || !strchr(stops, *token->text)); token++)
        depth += (strchr("([{", *token->text) != nullptr) - (strchr(")]}", *token->text) != nullptr);
    return token;
}

static Token *skip_group(Token *open, const char *close) {
    Token *end = skip_to(open + 1, close);
    return end->length ? end + 1 : end;
}

static Token *skip_dimensions(Token *token) {
    while (is(token, "[")) token = skip_group(token, "]");
    return token;
}

static void note_function(Translator *translator, Token *name) {
    if (!skip_to(name + 2, ")")->length) return;
    if (is(skip_group(name + 1, ")"), ";"))
        ARRAY_PUSH(translator->arena, &translator->prototypes, name);
    else
        ARRAY_PUSH(translator->arena, &translator->definitions, name);
}

// A function's name, with the count of its parameters to tell overloads apart.
static Token overload_of(const Translator *translator, Token *name) {
    int commas = 0;
    for (Token *token = name + 1; is(token = skip_to(token + 1, ",)"), ",");) commas++;
    const char *text = arena_format(translator->arena, "%.*s_%d", name->length, name->text, commas);
    return (Token){.text = text, .length = (int)strlen(text)};
}

static void complete_prototypes(Translator *translator) {
    Text defined = {.arena = translator->arena};
    text_format(&defined, " ");
    for (size_t i = 0; i < translator->definitions.count; i++)
        text_format(&defined, "%s ", overload_of(translator, translator->definitions.items[i]).text);
    for (size_t i = 0; i < translator->prototypes.count; i++) {
        Token *name = translator->prototypes.items[i], *type = name - 1,
              overload = overload_of(translator, name);
        if (is_among(&overload, defined.chars) || !is_name(type)) continue;
        text_format(&defined, "%s ", overload.text);
        skip_group(name + 1, ")")->replacement =
            is(type, "void")
                ? "{ int " DIALECT_NO_BODY " = 0; }"
                : arena_format(translator->arena, "{ %.*s " DIALECT_NO_BODY "; return " DIALECT_NO_BODY "; }",
                               type->length, type->text);
    }
}

// Drops the `const` of a global declaration that depends on something unfolded.
static bool demote(Translator *translator, Token *first) {
    if (!is(first, "const")) return false;
    for (const Token *token = first, *end = skip_to(first, ";{"); token < end && !first->replacement; token++)
        if (is_among(token, translator->unfolded.chars)) first->replacement = "";
    return first->replacement;
}

// For the form `uniform type name;` alone.
static void drop_if_repeated(Translator *translator, Token *first) {
    if (!is(first, "uniform") || !is_name(first + 1) || !is_name(first + 2) || !is(first + 3, ";")) return;
    for (int i = 0; i < 4 && is_among(first + 2, translator->uniforms.chars); i++) first[i].replacement = "";
    text_format(&translator->uniforms, "%.*s ", first[2].length, first[2].text);
}

// If a declaration of variables starts here, takes note of each.
static void scan_statement(Translator *translator, Token *token, bool global) {
    if (global) drop_if_repeated(translator, token);
    bool demoted = global && demote(translator, token);
    while (is_among(token, QUALIFIERS)) token++;
    if (!is_name(token) || is_among(token, NOT_TYPES)) return;
    for (token = skip_dimensions(token + 1); is_name(token); token++) {
        Token *end = skip_dimensions(token + 1);
        if (global) note_standard(token, translator->declared);
        if (global && is(end, "(")) note_function(translator, token);
        if (demoted) text_format(&translator->unfolded, "%.*s ", token->length, token->text);
        for (size_t i = 0; i < COUNT_OF(OLDER_NAMES); i++)
            translator->defines_older[i] |= is(token, OLDER_NAMES[i][0]);
        if (!global && (is(end, ",") || is(end, ";"))) token->declarator_end = end;
        token = is(end, "=") ? skip_to(end, ",;") : end;
        if (!is(token, ",")) return;
    }
}

static void scan(Translator *translator) {
    int depth = 0;
    bool starts_statement = true, between_globals = true;
    for (Token *token = translator->tokens.items; token->length; token++) {
        note_standard(token, translator->mentioned);
        if (starts_statement) scan_statement(translator, token, depth == 0);
        if (between_globals && is(token, ";")) token->replacement = "";
        between_globals = is(token, ";") ? depth == 0 : is(token, "}") && depth == 1;
        if (is(token, "struct")) {
            Token *body = skip_to(token, "{");
            if (body->length) token = skip_group(body, "}") - 1;
        } else if (is(token, "{") && depth == 0 && token > translator->tokens.items && !is(token - 1, ")")) {
            token = skip_group(token, "}") - 1; // a uniform block or an initialiser list
        } else {
            depth += is(token, "{") - is(token, "}");
        }
        bool opens_for = is(token, "(") && token > translator->tokens.items && is(token - 1, "for");
        starts_statement = opens_for || strchr("{};:", *token->text);
    }
}

static void modernise(Translator *translator) {
    int parentheses = 0;
    for (Token *token = translator->tokens.items; token->length; token++) {
        parentheses += is(token, "(") - is(token, ")");
        if (parentheses && is(token, "out")) token->replacement = "inout";
        for (size_t i = 0; i < COUNT_OF(OLDER_NAMES); i++)
            if (is(token, OLDER_NAMES[i][0]) && !translator->defines_older[i])
                token->replacement = OLDER_NAMES[i][1];
    }
}

// A message about a token, placed by the `#line 1 "0"` before it.
static const char *complain(Arena *arena, const char *text, const Token *token, const char *message) {
    long line = 0, file = 0;
    for (const char *at = text; at < token->text; at += strcspn(at, "\n") + 1, line++) {
        if (strncmp(at, "#line ", strlen("#line ")) != 0) continue;
        char *rest;
        line = strtol(at + strlen("#line "), &rest, 10) - 2;
        file = strtol(rest + strspn(rest, " \""), nullptr, 10);
    }
    return arena_format(arena, "%ld:%ld: %s", file, line, message);
}

// glslang recurses once for each operator in a chain, and each bracket around it.
static const char *check_limits(Arena *arena, const char *text, const Token *token) {
    enum { MAX_OPERATORS = 10000, MAX_BRACKETS = 1000 };
    int operators[MAX_BRACKETS + 1] = {}, depth = 0;
    for (; token->length; token++) {
        if (strchr("([{", *token->text) && depth++ == MAX_BRACKETS)
            return complain(arena, text, token, "this is nested too deep: the limit is 1,000 brackets");
        if (strchr("([{,;", *token->text)) operators[depth] = 0;
        if (strchr(")]}", *token->text) && depth) depth--;
        if (strchr("+-*/%&|^?", *token->text) && ++operators[depth] > MAX_OPERATORS)
            return complain(arena, text, token, "this expression is too long: the limit is 10,000 operators");
    }
    return nullptr;
}

static void declare_standard(Text *out, const Translator *translator, const FrontTextureShape *channels) {
    for (int i = 0; i < STANDARD_COUNT; i++) {
        if (!translator->mentioned[i] || translator->declared[i]) continue;
        if (STANDARD_UNIFORMS[i].declaration)
            text_format(out, "uniform %s;\n", STANDARD_UNIFORMS[i].declaration);
        else
            text_format(out, "uniform %s %s;\n", SAMPLERS[channels[i + FRONT_CHANNELS - STANDARD_COUNT]],
                        STANDARD_UNIFORMS[i].name);
    }
}

static void write_token(Text *out, const Token *token) {
    if (token->replacement)
        text_append(out, token->replacement, strlen(token->replacement));
    else
        text_append(out, token->text, (size_t)token->length);
    if (is_among(token, RESERVED)) text_format(out, RENAMED);
}

static void write_tokens(Text *out, const Token *token, const Token *end) {
    for (; token < end; token++) {
        text_append(out, token->lead, (size_t)(token->text - token->lead));
        write_token(out, token);
    }
}

static void write_unset_twin(Text *out, const Token *name) {
    text_format(out, " unset_%.*s_isomarch_", name->length, name->text);
}

const char *dialect_translate(Arena *arena, const char *text,
                              const FrontTextureShape channels[FRONT_CHANNELS], const char **log) {
    Translator translator = {.arena = arena, .unfolded.arena = arena, .uniforms.arena = arena};
    text_format(&translator.unfolded, UNFOLDED);
    text_format(&translator.uniforms, " ");
    Text out = {.arena = arena};
    // The lines before the first #line are ours: the version and an extension.
    const char *first_line = strstr(text, "#line");
    text_append(&out, text, (size_t)(first_line - text));
    tokenize(arena, &translator, first_line);
    *log = check_limits(arena, first_line, translator.tokens.items);
    if (*log) return nullptr;
    scan(&translator);
    modernise(&translator);
    complete_prototypes(&translator);
    declare_standard(&out, &translator, channels);
    for (const Token *token = translator.tokens.items, *end; token->length; token = end) {
        end = token->declarator_end ? token->declarator_end : token + 1;
        if (token->declarator_end) {
            write_unset_twin(&out, token);
            for (const Token *size = token + 1; size < end; size++) {
                text_append(&out, " ", size->lead < size->text);
                write_token(&out, size);
            }
            text_format(&out, ",");
        }
        write_tokens(&out, token, end);
        if (!token->declarator_end) continue;
        text_format(&out, " =");
        write_unset_twin(&out, token);
    }
    // On the last line of code, so that an unclosed brace is reported there.
    text_format(&out, " void main() {}\n");
    return out.chars;
}

const char *dialect_restore_names(Arena *arena, const char *text) {
    Text out = {.arena = arena};
    for (const char *suffix; (suffix = strstr(text, "_isomarch_")); text = suffix) {
        text_append(&out, text, (size_t)(suffix - text));
        while (source_is_word_character(*suffix)) suffix++;
    }
    text_append(&out, text, strlen(text));
    return out.chars;
}

bool dialect_is_standard_uniform(const char *name) {
    for (int i = 0; i < STANDARD_COUNT; i++)
        if (!strcmp(name, STANDARD_UNIFORMS[i].name)) return true;
    return false;
}
