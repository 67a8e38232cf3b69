// Works on tokens, with just enough grammar to recognise a declaration:
//
// - A name that only newer GLSL reserves is renamed, and so is the scene's own `main`.
// - Shadertoy's uniforms are declared, unless the scene declares them.
// - `float x;` in a function becomes `float x_unset, x = x_unset;`. Every variable starts as zero, but SPIR-V
//   hoists declarations out of loops, so only an initialiser can zero it again each time round.

#include "front/dialect.h"

#include "front/source.h"

#include <ctype.h>
#include <string.h>

#define RENAMED "_isomarch_name"

static const char RESERVED[] =
    " main sample sampler buffer texture3D filter shared patch common "
    "partition active input output half fixed resource subroutine precise coherent "
    "restrict readonly writeonly volatile noperspective superp external interface ";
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
    {"iChannel0", "sampler2D iChannel0"},
    {"iChannel1", "sampler2D iChannel1"},
    {"iChannel2", "sampler2D iChannel2"},
    {"iChannel3", "sampler2D iChannel3"},
};
enum { STANDARD_COUNT = COUNT_OF(STANDARD_UNIFORMS) };

typedef struct Token {
    const char *lead; // the blanks and directives before it
    const char *text;
    int length;
    const struct Token *declarator_end; // on the name of a variable with no initialiser: the token after it
} Token;

typedef struct Translator {
    ARRAY(Token) tokens; // the last is empty
    bool mentioned[STANDARD_COUNT], declared[STANDARD_COUNT];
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
        depth += (strchr("([{", *token->text) != NULL) - (strchr(")]}", *token->text) != NULL);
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

// If a declaration of variables starts here, takes note of each.
static void scan_statement(Translator *translator, Token *token, bool global) {
    while (is_among(token, QUALIFIERS)) token++;
    if (!is_name(token) || is_among(token, NOT_TYPES)) return;
    for (token = skip_dimensions(token + 1); is_name(token); token++) {
        Token *end = skip_dimensions(token + 1);
        if (global) note_standard(token, translator->declared);
        if (!global && (is(end, ",") || is(end, ";"))) token->declarator_end = end;
        token = is(end, "=") ? skip_to(end, ",;") : end;
        if (!is(token, ",")) return;
    }
}

static void scan(Translator *translator) {
    int depth = 0;
    bool starts_statement = true;
    for (Token *token = translator->tokens.items; token->length; token++) {
        note_standard(token, translator->mentioned);
        if (starts_statement) scan_statement(translator, token, depth == 0);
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

static void write_token(Text *out, const Token *token) {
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
    text_format(out, " %.*s_isomarch_unset", name->length, name->text);
}

const char *dialect_translate(Arena *arena, const char *text) {
    Translator translator = {0};
    Text out = {.arena = arena};
    // The lines before the first #line are ours: the version and an extension.
    const char *first_line = strstr(text, "#line");
    text_append(&out, text, (size_t)(first_line - text));
    tokenize(arena, &translator, first_line);
    scan(&translator);
    for (int i = 0; i < STANDARD_COUNT; i++)
        if (translator.mentioned[i] && !translator.declared[i])
            text_format(&out, "uniform %s;\n", STANDARD_UNIFORMS[i].declaration);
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
