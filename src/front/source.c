// Includes are expanded before macros, since glslang's C API has no hook for them. An include that fails
// becomes an #error, which matters only if the preprocessor reaches it.

#include "front/source.h"

#include "base/file.h"
#include "front/fragmentarium.h"
#include "front/library.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SOURCE_BYTES = 8 << 20, MAX_INCLUDE_DEPTH = 64, MAX_INCLUDES = 10000 };
#define NOTHING "ISOMARCH_NOTHING"
#define SOURCE_IS_WEBGL "_W_GL"
// The file number of text that is ours.
enum { NO_FILE = 2 * MAX_INCLUDES };

static const char NOT_TEXT[] = "not UTF-8 text: it is binary, or was saved as UTF-16";

typedef struct Gatherer {
    Arena *arena;
    const IsomarchSceneOptions *options;
    bool is_webgl;
    int includes;
    Source *source;
    Text text;
    ARRAY(const char *) real_paths; // beside source->files
    IsomarchError *error;
} Gatherer;

// A file that is being read.
typedef struct Reader {
    const struct Reader *includer;
    size_t file;
    int line, depth;
    bool in_comment, comment_continues, guarded;
} Reader;

static bool gather_text(Gatherer *gatherer, Reader *reader, char *text);

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

const char *source_after_word(const char *text, const char *word) {
    text = skip_blanks(text);
    size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || source_is_word_character(text[length])) return nullptr;
    return skip_blanks(text + length);
}

const char *source_find_word(const char *text, const char *from, const char *word) {
    for (const char *at = from; (at = strstr(at, word)); at++)
        if ((at == text || !source_is_word_character(at[-1])) && !source_is_word_character(at[strlen(word)]))
            return at;
    return nullptr;
}

// The length of the odd blank that starts here, or 0. In Latin-1 a no-break space is one byte,
// which in UTF-8 ends other characters.
static size_t invisible_length(const char *at, bool follows_ascii) {
    enum { DOS_END_OF_FILE = 0x1A };
    static const char *const blanks[] = {"\uFEFF", "\u00A0", "\u2002", "\u2003",
                                         "\u2009", "\u200B", "\u202F", "\u3000"};
    for (size_t i = 0; (unsigned char)*at > 127 && i < COUNT_OF(blanks); i++)
        if (!strncmp(at, blanks[i], strlen(blanks[i]))) return strlen(blanks[i]);
    return *at == '\f' || *at == DOS_END_OF_FILE || (*at == '\xA0' && follows_ascii);
}

// Blanks out byte-order marks and odd spaces, which editors and web pages leave, and unifies line ends.
static void tidy_whitespace(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        size_t invisible = invisible_length(in, out == text || (unsigned char)out[-1] < 128);
        if (invisible) {
            *out++ = ' ';
            in += invisible - 1;
        } else if (*in != '\r' || (in[1] != '\n' && strncmp(in + 1, "\r\n", 2) != 0)) {
            *out++ = (char)(*in == '\r' ? '\n' : *in);
        }
    }
    *out = '\0';
}

// Blanks out the line's block comments, cuts off its line comment, and returns that comment or "".
static const char *cut_comments(Reader *reader, char *line) {
    bool continued = reader->comment_continues, continues = *line && line[strlen(line) - 1] == '\\';
    reader->comment_continues = continued && continues;
    if (continued) *line = '\0';
    for (char *at = line; *at; at++) {
        if (!reader->in_comment && at[0] == '/' && at[1] == '/') {
            *at = '\0';
            reader->comment_continues = continues;
            return at + 2;
        }
        if (!strncmp(at, reader->in_comment ? "*/" : "/*", 2)) {
            reader->in_comment = !reader->in_comment;
            *at++ = ' ';
            *at = ' ';
        } else if (reader->in_comment) {
            *at = ' ';
        }
    }
    return "";
}

static void mark_line(Gatherer *gatherer, const Reader *reader) {
    text_format(&gatherer->text, "\n#line %d \"%zu\"", reader->line + 1, reader->file);
}

static size_t add_file(Gatherer *gatherer, const char *path) {
    char buffer[PATH_MAX];
    const char *real_path = realpath(path, buffer) ? buffer : path;
    for (size_t i = 0; i < gatherer->real_paths.count; i++)
        if (!strcmp(gatherer->real_paths.items[i], real_path)) return i;
    ARRAY_PUSH(gatherer->arena, &gatherer->real_paths,
               arena_string(gatherer->arena, real_path, strlen(real_path)));
    ARRAY_PUSH(gatherer->arena, &gatherer->source->files, arena_string(gatherer->arena, path, strlen(path)));
    ARRAY_PUSH(gatherer->arena, &gatherer->source->texts, nullptr);
    return gatherer->real_paths.count - 1;
}

static char *read_file(Arena *arena, const IsomarchSceneOptions *options, const char *path, size_t *size) {
    if (options->on_file) options->on_file(options->user, path);
    return file_read(arena, path, MAX_SOURCE_BYTES, size);
}

// A scene may have come from anyone, so it reaches only its own folder and those that the user named.
static char *read_include(Gatherer *gatherer, const char *path, size_t *size) {
    const IsomarchSceneOptions *options = gatherer->options;
    bool allowed = file_is_inside(path, file_folder(gatherer->arena, options->path ? options->path : ""));
    for (const char *const *folder = options->include_directories; folder && *folder; folder++)
        allowed |= file_is_inside(path, *folder);
    if (allowed || access(path, F_OK) != 0) return read_file(gatherer->arena, options, path, size);
    errno = EXDEV;
    return nullptr;
}

// Looks in the library, then beside the including file, and then in each include directory.
static char *find_include(Gatherer *gatherer, const Reader *reader, const char *name, const char **path,
                          size_t *size) {
    const char *built_in = library_find(name);
    if (built_in) {
        *path = name;
        *size = strlen(built_in);
        return arena_string(gatherer->arena, built_in, *size);
    }
    const char *includer = gatherer->source->files.items[reader->file], *slash = strrchr(includer, '/');
    int folder_length = slash && *name != '/' ? (int)(slash + 1 - includer) : 0;
    *path = arena_format(gatherer->arena, "%.*s%s", folder_length, includer, name);
    char *text = read_include(gatherer, *path, size);
    for (const char *const *folder = gatherer->options->include_directories;
         !text && errno == ENOENT && folder && *folder; folder++) {
        *path = arena_format(gatherer->arena, "%s/%s", *folder, name);
        text = read_include(gatherer, *path, size);
    }
    return text;
}

// A file may come round to itself once, since its include guard then hides the rest.
static bool is_cycle(const Reader *reader, size_t file) {
    int times = 0;
    for (; reader; reader = reader->includer) times += reader->file == file;
    return times > 1;
}

static bool refuse_include(Gatherer *gatherer, const char *name, const char *reason) {
    text_format(&gatherer->text, "#error \"cannot include '%s': %s\"", name, reason);
    return true;
}

static bool include(Gatherer *gatherer, const Reader *reader, const char *operand) {
    size_t length = strcspn(operand + (*operand != '\0'), "\">");
    if ((*operand != '"' && *operand != '<') || !operand[1 + length])
        return refuse_include(gatherer, operand, "the name must be in quotes or angle brackets");
    char *name = arena_string(gatherer->arena, operand + 1, length);
    for (char *at = name; (at = strchr(at, '\\'));) *at = '/';
    if (gatherer->source->fragmentarium && fragmentarium_is_ray_tracer(name)) return true;
    if (reader->depth == MAX_INCLUDE_DEPTH)
        return refuse_include(gatherer, name, "includes are nested over 64 deep");
    const char *path;
    size_t size;
    char *text = find_include(gatherer, reader, name, &path, &size);
    if (!text && errno == ENOENT && gatherer->source->fragmentarium)
        text = find_include(gatherer, reader, arena_format(gatherer->arena, "fragmentarium/%s", name), &path,
                            &size);
    if (!text)
        return refuse_include(gatherer, name,
                              errno == EXDEV ? "it is outside the scene's folder, so name its folder with -I"
                                             : strerror(errno));
    if (++gatherer->includes > MAX_INCLUDES)
        return error_at(gatherer->error, path, 0, "the scene makes over 10,000 includes");
    if (strlen(text) != size) return refuse_include(gatherer, name, NOT_TEXT);
    Reader inner = {.includer = reader, .file = add_file(gatherer, path), .depth = reader->depth + 1};
    if (is_cycle(reader, inner.file)) return refuse_include(gatherer, name, "it includes itself");
    if (!gather_text(gatherer, &inner, text)) return false;
    mark_line(gatherer, reader);
    return true;
}

static void gather_macro(Gatherer *gatherer, const Reader *reader, const char *macro) {
    int length = 0;
    while (source_is_word_character(macro[length])) length++;
    // Drivers let a macro be defined again, and Fragmentarium's files rely on it.
    if (gatherer->source->fragmentarium)
        text_format(&gatherer->text, "#undef %.*s\n#line %d \"%zu\"\n", length, macro, reader->line,
                    reader->file);
    // glslang needs a space after the name, which minified code leaves out.
    text_format(&gatherer->text, "#define %.*s%s%s", length, macro, strchr("( \\", macro[length]) ? "" : " ",
                macro + length);
}

static bool gather_directive(Gatherer *gatherer, Reader *reader, const char *directive) {
    const char *operand = source_after_word(directive, "include"),
               *pragma = source_after_word(directive, "pragma");
    if (operand) return include(gatherer, reader, operand);
    // Every scene is compiled as the same version, which has what the extensions of WebGL add.
    if (source_after_word(directive, "version") || source_after_word(directive, "extension") ||
        source_after_word(directive, "line"))
        return true;
    if (pragma && source_after_word(pragma, "once") && !reader->guarded) {
        reader->guarded = true;
        text_format(&gatherer->text, "#ifndef ISOMARCH_ONCE_%zu\n#define ISOMARCH_ONCE_%zu", reader->file,
                    reader->file);
        mark_line(gatherer, reader);
        return true;
    }
    const char *macro = source_after_word(directive, "define");
    if (macro)
        gather_macro(gatherer, reader, macro);
    else
        text_format(&gatherer->text, "#%s", directive);
    // The preprocessor ignores the #line directives of an include that it skips.
    bool resumes = source_after_word(directive, "else") || source_after_word(directive, "elif") ||
                   source_after_word(directive, "endif");
    if (resumes && !strchr(directive, '\\')) mark_line(gatherer, reader);
    return true;
}

static void note_annotation(Gatherer *gatherer, const Reader *reader, const char *code, const char *comment) {
    const char *open = strchr(comment, '['), *close = open ? strchr(open, ']') : nullptr;
    if (!close || !source_after_word(code, "uniform")) return;
    SourceAnnotation annotation = {code, arena_string(gatherer->arena, open + 1, (size_t)(close - open - 1)),
                                   gatherer->source->files.items[reader->file], reader->line};
    ARRAY_PUSH(gatherer->arena, &gatherer->source->annotations, annotation);
}

// glslang lets nobody define these, so each is overwritten with as many characters.
static void pose_as_webgl(char *line) {
    static const char *const macros[][2] = {{"GL_ES", SOURCE_IS_WEBGL}, {"__VERSION__", "300        "}};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        for (char *at = line; (at = (char *)source_find_word(line, at, macros[i][0]));)
            memcpy(at, macros[i][1], strlen(macros[i][0])); // NOLINT(bugprone-not-null-terminated-result)
}

// Drops what GLSL cannot mean: the fence of a Markdown block, and blanks after a backslash.
static void drop_leftovers(char *line) {
    char *backslash = strrchr(line, '\\');
    if (backslash && !*skip_blanks(backslash + 1)) backslash[1] = '\0';
    if (!strncmp(line, "```", 3)) *line = '\0';
}

static bool gather_line(Gatherer *gatherer, Reader *reader, char *line) {
    const char *comment = cut_comments(reader, line), *code = skip_blanks(line);
    drop_leftovers(line);
    if (gatherer->is_webgl) pose_as_webgl(line);
    if (gatherer->source->fragmentarium) fragmentarium_filter(gatherer->source->fragmentarium, line);
    for (const char *at = code; *at && *code != '#'; at++)
        if ((unsigned char)*at > 127) {
            text_format(&gatherer->text,
                        "#error \"a character outside ASCII, such as a typographic minus or quote\"");
            return true;
        }
    if (*code == '#') return gather_directive(gatherer, reader, code + 1);
    note_annotation(gatherer, reader, code, comment);
    text_append(&gatherer->text, line, strlen(line));
    return true;
}

static bool gather_text(Gatherer *gatherer, Reader *reader, char *text) {
    const char *path = gatherer->source->files.items[reader->file];
    tidy_whitespace(text);
    const char **kept = &gatherer->source->texts.items[reader->file];
    if (!*kept) *kept = arena_string(gatherer->arena, text, strlen(text));
    mark_line(gatherer, reader);
    int comment_line = 0;
    for (char *line; (line = strsep(&text, "\n"));) {
        reader->line++;
        if (!reader->in_comment) comment_line = reader->line;
        text_append(&gatherer->text, "\n", 1);
        if (!gather_line(gatherer, reader, line)) return false;
        if (gatherer->text.length > MAX_SOURCE_BYTES)
            return error_at(gatherer->error, path, reader->line, "the scene and its includes are over %d MB",
                            MAX_SOURCE_BYTES >> 20);
    }
    if (reader->in_comment) return error_at(gatherer->error, path, comment_line, "this comment never ends");
    if (reader->guarded) text_format(&gatherer->text, "\n#endif");
    return true;
}

static bool define(Gatherer *gatherer, const char *definition) {
    int length = (int)strcspn(definition, "=");
    if (!(isalpha((unsigned char)*definition) || *definition == '_') || strpbrk(definition, "\r\n\\"))
        return error_set(gatherer->error, "the definition '%s' is not NAME or NAME=VALUE on one line",
                         definition);
    text_format(&gatherer->text, "\n#define %.*s %s", length, definition,
                definition[length] ? definition + length + 1 : "1");
    return true;
}

// The length of the name, if the directive defines a macro with one parameter.
static size_t unary_macro_length(const char *name) {
    size_t length = strcspn(name, " \t(\n");
    return name[length] == '(' && name[length + 1] != ')' &&
                   name[length + strcspn(name + length, ",)\n")] == ')'
               ? length
               : 0;
}

// Whether the brackets hold nothing, or a name that may be an outer macro's empty argument.
static bool may_be_empty(const char *open, bool counts_names) {
    const char *at = skip_blanks(open + 1);
    while (counts_names && source_is_word_character(*at)) at++;
    return *skip_blanks(at) == ')';
}

// glslang 12 takes `F()` for no argument, and not for an empty one, so it gets a macro that expands to
// nothing. That would spoil a name that is pasted to another.
static const char *fill_empty_arguments(Arena *arena, const char *text) {
    Text unary = {.arena = arena}, out = {.arena = arena};
    bool pastes = strstr(text, "##");
    for (const char *at = text; (at = strstr(at, "\n#")); at++) {
        const char *name = source_after_word(at + 2, "define");
        if (name && unary_macro_length(name))
            text_format(&unary, "%.*s ", (int)unary_macro_length(name), name);
    }
    for (const char *at, *name; unary.length && (at = strchr(text, '(')); text = at + 1) {
        for (name = at; name > text && source_is_word_character(name[-1]);) name--;
        text_append(&out, text, (size_t)(at + 1 - text));
        bool is_defined_here = name - text >= 7 && !strncmp(name - 7, "define ", 7);
        if (name < at && !is_defined_here && may_be_empty(at, !pastes) &&
            source_find_word(unary.chars, unary.chars, arena_string(arena, name, (size_t)(at - name))))
            text_format(&out, NOTHING " ");
    }
    text_append(&out, text, strlen(text));
    return out.chars;
}

static bool gather_part(Gatherer *gatherer, const FrontPart *part) {
    if (part->name)
        return gather_text(gatherer, &(Reader){.file = add_file(gatherer, part->name)},
                           arena_string(gatherer->arena, part->text, strlen(part->text)));
    text_format(&gatherer->text, "\n#line 1 \"%d\"\n%s", NO_FILE, part->text);
    return true;
}

bool source_gather(Arena *arena, const FrontInput *input, Source *source, IsomarchError *error) {
    *source = (Source){};
    if (input->is_fragmentarium)
        source->fragmentarium = arena_copy(arena, &(Fragmentarium){.arena = arena}, sizeof(Fragmentarium));
    Gatherer gatherer = {.arena = arena,
                         .options = input->options,
                         .is_webgl = input->is_webgl,
                         .source = source,
                         .text = {.arena = arena},
                         .error = error};
    text_format(&gatherer.text, "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require");
    define(&gatherer, NOTHING "=");
    if (input->is_webgl) define(&gatherer, SOURCE_IS_WEBGL);
    for (const char *const *definition = input->options->definitions; definition && *definition; definition++)
        if (!define(&gatherer, *definition)) return false;
    add_file(&gatherer, input->options->path ? input->options->path : "scene");
    for (size_t i = 0; i < input->part_count; i++)
        if (!gather_part(&gatherer, &input->parts[i])) return false;
    text_format(&gatherer.text, "\n");
    source->text = fill_empty_arguments(arena, gatherer.text.chars);
    return true;
}

// What the text is, if it was saved as something other than plain text.
static const char *find_wrapping(const char *text) {
    text += strspn(text, " \t\r\n\uFEFF");
    if (!strncmp(text, "{\\rtf", strlen("{\\rtf"))) return "rich text";
    return *text == '<' ? "a web page" : nullptr;
}

FrontPart front_read(Arena *arena, const IsomarchSceneOptions *options, IsomarchError *error) {
    const char *path = options->path ? options->path : "scene";
    if (options->source) return (FrontPart){path, options->source};
    size_t size;
    const char *text = options->path ? read_file(arena, options, path, &size) : nullptr;
    if (!options->path)
        error_set(error, "a scene needs a path or source text");
    else if (!text)
        error_at(error, path, 0, "cannot read: %s",
                 errno == EFBIG ? "it is over the limit of 8 MB" : strerror(errno));
    else if (strlen(text) != size)
        error_at(error, path, 0, NOT_TEXT);
    else if (find_wrapping(text))
        error_at(error, path, 0, "it was saved as %s: save the code alone, as plain text",
                 find_wrapping(text));
    else
        return (FrontPart){path, text};
    return (FrontPart){};
}

bool source_any_line(const char *text, bool (*test)(const char *line, const void *context),
                     const void *context) {
    Arena arena = {};
    char *rest = arena_string(&arena, text, strlen(text));
    tidy_whitespace(rest);
    Reader reader = {};
    bool found = false;
    for (char *line; !found && (line = strsep(&rest, "\n"));) {
        cut_comments(&reader, line);
        found = test(line, context);
    }
    arena_free(&arena);
    return found;
}

static bool has_word(const char *line, const void *word) { return source_find_word(line, line, word); }

bool front_mentions(const char *text, const char *word) {
    return strstr(text, word) && source_any_line(text, has_word, word);
}
