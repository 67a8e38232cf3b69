// ffmpeg gets the unfinished file as a descriptor. It never sees the user's path, which it could take for an
// option or a URL, and what it writes after a kill has no name.

#include "io/movie.h"

#include "base/file.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct MovieFormat {
    const char *extension;
    const char *options;
    const char *opaque, *transparent; // more options; the second is null if the format has no alpha
    bool needs_even_sides;
    int highest_rate;            // 0 for any
    const char *diagram_options; // in place of `options`; may be null
} MovieFormat;

// Players take untagged video for BT.601 or BT.709 by its size, so the matrix is both chosen and stated.
#define YUV                                                                                                  \
    "-vf scale=out_color_matrix=bt709:flags=bicubic+accurate_rnd -color_range tv -colorspace bt709 "         \
    "-color_primaries bt709 -color_trc iec61966-2-1 "

static const MovieFormat FORMATS[] = {
    {".mp4", YUV "-c:v libx264 -preset fast -crf 18 -movflags +faststart -f mp4", "-pix_fmt yuv420p", nullptr,
     .needs_even_sides = true},
    {".webm", YUV "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm", "-pix_fmt yuv420p",
     .transparent = "-pix_fmt yuva420p"},
    // One palette for the whole video would hold every frame in memory. Browsers slow down a faster GIF.
    {".gif", "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer -f gif",
     "", "", .highest_rate = 50,
     .diagram_options =
         "-vf split[a][b];[a]trim=end_frame=1,palettegen[p];[b][p]paletteuse=dither=none -f gif"},
};

struct MovieWriter {
    OutputFile file;
    pid_t child; // 0 unless it is running
    int input;   // a socket, which unlike a pipe can be written without the risk of SIGPIPE
    int log;     // what ffmpeg prints
};

static const MovieFormat *format_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(extension, FORMATS[i].extension) == 0) return &FORMATS[i];
    return nullptr;
}

bool movie_is_named(const char *path) { return format_of(path) != nullptr; }

bool movie_holds_alpha(const char *path) { return format_of(path) && format_of(path)->transparent; }

bool movie_validate(const char *path, const MovieLayout *layout, IsomarchError *error) {
    const MovieFormat *format = format_of(path);
    if (format->needs_even_sides && (layout->width % 2 || layout->height % 2))
        return error_set(error, "%s needs an even width and height, not %dx%d", format->extension,
                         layout->width, layout->height);
    if (layout->has_alpha && !format->transparent)
        return error_set(error, "%s has no transparency; .webm, .gif and numbered frames do",
                         format->extension);
    if (format->highest_rate &&
        layout->rate_numerator > (int64_t)format->highest_rate * layout->rate_denominator)
        return error_set(error, "%s plays at most %d frames a second", format->extension,
                         format->highest_rate);
    return true;
}

static char **make_command(Arena *arena, const MovieFormat *format, const MovieLayout *layout) {
    const char *source = layout->from_png
                             ? "image2pipe -c:v png"
                             : arena_format(arena, "rawvideo -pixel_format rgba -video_size %dx%d",
                                            layout->width, layout->height);
    char *line = arena_format(
        arena,
        "ffmpeg -nostdin -v error -xerror -f %s -framerate %d/%d -i pipe:0 %s %s -fflags +bitexact -y %s",
        source, layout->rate_numerator, layout->rate_denominator,
        layout->is_diagram && format->diagram_options ? format->diagram_options : format->options,
        layout->has_alpha ? format->transparent : format->opaque, "file:/proc/self/fd/1");
    ARRAY(char *) words = {};
    for (char *word; (word = strsep(&line, " "));)
        if (*word) ARRAY_PUSH(arena, &words, word);
    ARRAY_PUSH(arena, &words, nullptr);
    return words.items;
}

// Returns 0, or why it could not.
static int start(MovieWriter *writer, char **command) {
    int ends[2];
    writer->log = memfd_create("ffmpeg", MFD_CLOEXEC);
    if (writer->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    writer->input = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(writer->file.stream), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, writer->log, STDERR_FILENO);
    pid_t child;
    int failure = posix_spawnp(&child, command[0], &actions, nullptr, command, environ);
    if (!failure) writer->child = child;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return failure;
}

static bool begin(MovieWriter *writer, const char *path, const MovieLayout *layout, IsomarchError *error) {
    if (!output_file_open(&writer->file, path, error)) return false;
    Arena arena = {};
    int failure = start(writer, make_command(&arena, format_of(path), layout));
    arena_free(&arena);
    if (failure == ENOENT)
        return error_at(error, path, 0,
                        "this format needs ffmpeg, which is not on the PATH; install it, or write numbered "
                        "frames such as f%%04d.png");
    return !failure || error_at(error, path, 0, "cannot run ffmpeg: %s", strerror(failure));
}

MovieWriter *movie_writer_open(const char *path, const MovieLayout *layout, IsomarchError *error) {
    MovieWriter *writer = malloc(sizeof *writer);
    if (!writer) abort();
    *writer = (MovieWriter){.input = -1, .log = -1};
    if (begin(writer, path, layout, error)) return writer;
    movie_writer_discard(writer);
    return nullptr;
}

// Returns the child's status.
static int await_exit(MovieWriter *writer) {
    int status = 0;
    shutdown(writer->input, SHUT_WR);
    while (waitpid(writer->child, &status, 0) < 0 && errno == EINTR) continue;
    writer->child = 0;
    return status;
}

// ffmpeg 5 can exit with 0 after it has failed to write the end of a file, so any error that it prints
// counts.
static bool finish(MovieWriter *writer, IsomarchError *error) {
    int status = await_exit(writer);
    char log[512] = "";
    if (pread(writer->log, log, sizeof log - 1, 0) <= 0 && status == 0) return true;
    log[strcspn(log, "\n")] = '\0';
    const char *reason = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : *log ? log : "it gave no reason";
    return error_at(error, writer->file.path, 0, "ffmpeg failed: %s", reason);
}

bool movie_writer_add(MovieWriter *writer, const void *bytes, size_t size, IsomarchError *error) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(writer->input, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return finish(writer, error) && error_at(error, writer->file.path, 0, "ffmpeg stopped early");
        if (sent > 0) done += sent;
    }
    return true;
}

bool movie_writer_commit(MovieWriter *writer, IsomarchError *error) {
    bool committed = finish(writer, error) && output_file_commit(&writer->file, error);
    movie_writer_discard(writer);
    return committed;
}

void movie_writer_discard(MovieWriter *writer) {
    if (writer->child) {
        kill(writer->child, SIGKILL);
        await_exit(writer);
    }
    if (writer->input >= 0) close(writer->input);
    if (writer->log >= 0) close(writer->log);
    output_file_discard(&writer->file);
    free(writer);
}
