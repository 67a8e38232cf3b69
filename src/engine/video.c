// Videos. The caller's thread draws each frame and copies it into a lane, whose own thread then writes it
// while the next is drawn. A lane is emptied before it is filled again, which bounds memory.

#include "base/file.h"
#include "engine/bands.h"
#include "engine/engine.h"
#include "engine/parts.h"
#include "io/movie.h"
#include "io/stamp.h"
#include "plan/inputs.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Numbered frames have several lanes, since a GPU draws them faster than one core compresses them.
enum { MOST_LANES = 4, DEFAULT_RATE = 30 };

typedef struct Recording Recording;

typedef struct Lane {
    const Recording *recording;
    void *pixels;
    int number;
    uint64_t key;
    pthread_t thread;
    bool busy, written;
    IsomarchError error;
} Lane;

struct Recording {
    IsomarchScene *scene;
    IsomarchVideo video;
    IsomarchFrame first; // complete
    const IsomarchProgress *progress;
    Arena arena;
    Parts parts;
    ImagePixels kind;
    MovieWriter *movie; // Null if frames go to files
    Lane lanes[MOST_LANES];
};

// ---- Frames ----

static IsomarchVideo complete_video(const IsomarchVideo *video) {
    IsomarchVideo complete = *video;
    if (!complete.rate_numerator) complete.rate_numerator = DEFAULT_RATE;
    if (!complete.rate_denominator) complete.rate_denominator = 1;
    complete.frame.region = (IsomarchRegion){};
    complete.frame.frame_rate = (float)((double)complete.rate_numerator / complete.rate_denominator);
    return complete;
}

// A time comes from the frame's number alone, so no error builds up and every shard agrees. The camera and
// the parameters are those of `offset` seconds later.
static bool pose_frame(const Recording *recording, int number, double offset, IsomarchFrame *frame,
                       IsomarchError *error) {
    const IsomarchVideo *video = &recording->video;
    double seconds = (double)number * video->rate_denominator / video->rate_numerator;
    *frame = video->frame;
    frame->time = (float)(video->frame.time + seconds + offset);
    if (video->pose && !video->pose(video->user, seconds + offset, frame, &frame->camera, error))
        return false;
    frame->time = (float)(video->frame.time + seconds);
    *frame = isomarch_scene_complete_frame(recording->scene, frame);
    return true;
}

// A blurred frame also depends on the poses at which its shutter opens and closes.
static bool find_key(void *context, int number, uint64_t *key, IsomarchError *error) {
    const Recording *recording = context;
    IsomarchFrame frame;
    if (!pose_frame(recording, number, 0, &frame, error)) return false;
    *key = parts_frame_key(recording->scene, &frame);
    double half_shutter = 0.5 * frame.camera.shutter;
    for (int side = -1; half_shutter > 0 && side <= 1; side += 2) {
        if (!pose_frame(recording, number, side * half_shutter, &frame, error)) return false;
        *key = stamp_mix(*key, &(uint64_t){parts_frame_key(recording->scene, &frame)}, sizeof *key);
    }
    return true;
}

// With the shutter open, each sample gets a pose of its own.
static bool draw_frame(const Recording *recording, int number, ProgressSpan span, IsomarchError *error) {
    IsomarchFrame frame, instant;
    if (!pose_frame(recording, number, 0, &frame, error) || !frame_validate(&frame, error)) return false;
    if (!frame.camera.shutter) return bands_draw(recording->scene, &frame, span, error);
    for (int sample = 0; sample < frame.samples; sample++) {
        if (!pose_frame(recording, number, plan_shutter_offset(&frame.camera, sample), &instant, error))
            return false;
        instant.first_sample = sample;
        instant.samples = sample + 1;
        if (!isomarch_scene_draw(recording->scene, &instant, nullptr, error) ||
            !progress_report(span.progress, (span.index + (sample + 1.0) / frame.samples) / span.count,
                             error))
            return false;
    }
    return true;
}

// ---- Lanes ----

static bool write_image(const char *path, const IsomarchFrame *frame, const void *pixels,
                        IsomarchError *error) {
    ImageLayout layout = bands_layout(frame);
    ImageWriter *writer = image_writer_open(path, &layout, error);
    if (!writer) return false;
    if (image_writer_add_band(writer, pixels, frame->height, error))
        return image_writer_commit(writer, error);
    image_writer_discard(writer);
    return false;
}

static void *write_lane(void *argument) {
    Lane *lane = argument;
    const Recording *recording = lane->recording;
    if (recording->movie) {
        size_t size = bands_size(&recording->first, recording->kind);
        lane->written = movie_writer_add(recording->movie, lane->pixels, size, &lane->error);
        return nullptr;
    }
    Arena arena = {};
    const char *path = parts_path(&recording->parts, &arena, lane->number);
    lane->written = write_image(path, &recording->first, lane->pixels, &lane->error) &&
                    stamp_write(path, lane->key, &lane->error);
    arena_free(&arena);
    return nullptr;
}

static bool empty_lane(Lane *lane, IsomarchError *error) {
    if (!lane->busy) return true;
    pthread_join(lane->thread, nullptr);
    lane->busy = false;
    if (!lane->written) *error = lane->error;
    return lane->written;
}

static bool record_frame(Recording *recording, int number, ProgressSpan span, IsomarchError *error) {
    Lane *lane = &recording->lanes[recording->movie ? 0 : span.index % MOST_LANES];
    if (!draw_frame(recording, number, span, error) || !empty_lane(lane, error)) return false;
    if (!lane->pixels) lane->pixels = malloc(bands_size(&recording->first, recording->kind));
    if (!lane->pixels) return error_set(error, "out of memory");
    if (!bands_read(recording->scene, recording->kind, lane->pixels, error) ||
        !find_key(recording, number, &lane->key, error))
        return false;
    lane->recording = recording;
    lane->number = number;
    int failure = pthread_create(&lane->thread, nullptr, write_lane, lane);
    lane->busy = !failure;
    return lane->busy || error_set(error, "cannot start a thread: %s", strerror(failure));
}

// Records the frames listed, or with no list the first `count`.
static bool record(Recording *recording, const int *numbers, int count, IsomarchTally *tally,
                   IsomarchError *error) {
    bool recorded = true;
    for (int i = 0; recorded && i < count; i++) {
        recorded = record_frame(recording, numbers ? numbers[i] : i,
                                (ProgressSpan){recording->progress, i, count}, error);
        tally->drawn += recorded;
    }
    for (int i = 0; i < MOST_LANES; i++) {
        IsomarchError later;
        recorded &= empty_lane(&recording->lanes[i], recorded ? error : &later);
        free(recording->lanes[i].pixels);
    }
    return recorded;
}

// ---- Outputs ----

static bool record_files(Recording *recording, IsomarchTally *tally, IsomarchError *error) {
    PartList wanted = {};
    return image_find_pixels(recording->parts.suffix, &recording->kind, error) &&
           parts_survey(&recording->parts, &recording->arena, &recording->video.share, &wanted, tally,
                        error) &&
           record(recording, wanted.items, (int)wanted.count, tally, error);
}

static bool feed_files(const Recording *recording, IsomarchError *error) {
    bool fed = true;
    for (int i = 0; fed && i < recording->parts.count; i++) {
        Arena arena = {};
        size_t size;
        const char *path = parts_path(&recording->parts, &arena, i);
        const char *bytes = file_read(&arena, path, SIZE_MAX, &size);
        fed = bytes ? movie_writer_add(recording->movie, bytes, size, error) &&
                          progress_report(recording->progress, (i + 1.0) / recording->parts.count, error)
                    : error_at(error, path, 0, "cannot read: %s", strerror(errno));
        arena_free(&arena);
    }
    return fed;
}

static MovieLayout movie_layout(const IsomarchVideo *video) {
    IsomarchFrame frame = isomarch_frame_complete(&video->frame);
    return (MovieLayout){frame.width,
                         frame.height,
                         video->rate_numerator,
                         video->rate_denominator,
                         .has_alpha = isomarch_frame_channels(&frame) == 4,
                         .from_png = video->share.assemble};
}

static bool record_movie(Recording *recording, const char *path, IsomarchTally *tally, IsomarchError *error) {
    MovieLayout layout = movie_layout(&recording->video);
    recording->kind = IMAGE_PIXELS_RGBA8;
    recording->movie = movie_writer_open(path, &layout, error);
    if (!recording->movie) return false;
    if (layout.from_png ? feed_files(recording, error)
                        : record(recording, nullptr, recording->parts.count, tally, error))
        return movie_writer_commit(recording->movie, error);
    movie_writer_discard(recording->movie);
    return false;
}

static bool is_pattern(const char *path) {
    Arena arena = {};
    Parts parts;
    bool valid = parts_name_by_pattern(&parts, &arena, path) &&
                 image_find_pixels(parts.suffix, &(ImagePixels){}, &(IsomarchError){});
    arena_free(&arena);
    return valid;
}

bool isomarch_video_validate(const IsomarchVideo *video, const char *path, IsomarchError *error) {
    IsomarchVideo complete = complete_video(video);
    MovieLayout layout = movie_layout(&complete);
    if (video->frame_count < 1 || video->frame_count > ISOMARCH_MAX_VIDEO_FRAMES)
        return error_set(error, "a video must have from 1 to 10,000,000 frames");
    if (video->rate_numerator < 0 || video->rate_denominator < 0)
        return error_set(error, "the frame rate must be above 0");
    if (layout.width > ISOMARCH_MAX_VIDEO_SIDE || layout.height > ISOMARCH_MAX_VIDEO_SIDE)
        return error_set(error, "each side of a video must be at most 16,384 pixels");
    if (!parts_validate_share(&video->share, error)) return false;
    if (movie_is_named(path)) return movie_validate(path, &layout, error);
    return is_pattern(path) ||
           error_set(error,
                     "the output '%s' must end in .mp4, .webm or .gif, or name numbered .png, .exr or .pfm "
                     "frames as f%%04d.png does",
                     path);
}

// The first frame decides whether the video has alpha.
static bool settle_layout(Recording *recording, const char *path, IsomarchError *error) {
    IsomarchFrame *first = &recording->first;
    if (!pose_frame(recording, 0, 0, first, error)) return false;
    *first =
        bands_complete_frame(recording->scene, first, image_holds_alpha(path) || movie_holds_alpha(path));
    recording->video.frame.transparent = first->transparent;
    return frame_validate(first, error);
}

static bool save(Recording *recording, const char *path, IsomarchTally *tally, IsomarchError *error) {
    const IsomarchShare *share = &recording->video.share;
    bool is_movie = movie_is_named(path);
    if (is_movie)
        parts_name_for_output(&recording->parts, &recording->arena, path, ".png");
    else
        parts_name_by_pattern(&recording->parts, &recording->arena, path);
    if (share->assemble)
        return parts_require_all(&recording->parts, error) &&
               (!is_movie || record_movie(recording, path, tally, error));
    if (!isomarch_scene_prepare(recording->scene, &recording->first, error)) return false;
    return is_movie && !share->shard_count ? record_movie(recording, path, tally, error)
                                           : record_files(recording, tally, error);
}

bool isomarch_scene_save_video(IsomarchScene *scene, const IsomarchVideo *video, const char *path,
                               const IsomarchProgress *progress, IsomarchTally *tally, IsomarchError *error) {
    *tally = (IsomarchTally){};
    Recording recording = {.scene = scene, .video = complete_video(video), .progress = progress};
    recording.parts = (Parts){.count = video->frame_count, .find_key = find_key, .context = &recording};
    bool saved = isomarch_video_validate(video, path, error) && settle_layout(&recording, path, error) &&
                 save(&recording, path, tally, error);
    arena_free(&recording.arena);
    return saved;
}
