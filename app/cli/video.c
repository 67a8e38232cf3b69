// isomarch video: a film, or numbered frames.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/keyframes.h"
#include "cli/share.h"
#include "cli/stage.h"

#include <math.h>

enum { DEFAULT_SECONDS = 5, DEFAULT_RATE = 30 };

typedef struct Film {
    const Stage *stage;
    Keyframes keyframes;
    IsomarchVideo video;
} Film;

static double seconds_a_frame(const IsomarchVideo *video) {
    return (double)video->rate_denominator / video->rate_numerator;
}

// The frames are those that begin within the duration, allowing for a decimal that was cut short.
static int count_frames(const IsomarchVideo *video, double duration) {
    return (int)fmin(fmax(1, ceil(duration / seconds_a_frame(video) - 1e-3)), ISOMARCH_MAX_VIDEO_FRAMES + 1);
}

static Status plan_video(const Arguments *arguments, double duration, IsomarchVideo *video) {
    Ratio rate = arguments->rate.numerator ? arguments->rate : (Ratio){DEFAULT_RATE, 1};
    *video = (IsomarchVideo){.frame = stage_requested_frame(arguments),
                             .rate_numerator = rate.numerator,
                             .rate_denominator = rate.denominator};
    video->frame_count = count_frames(video, arguments->duration > 0 ? arguments->duration : duration);
    IsomarchError error;
    Status status = share_from_arguments(arguments, &video->share);
    if (status != STATUS_DONE || isomarch_video_validate(video, arguments->output, &error)) return status;
    status_from_error(&error);
    return STATUS_BAD_USAGE;
}

// The scene's camera comes first, then the options, the keyframes and the turntable.
static bool pose(void *user, double seconds, const IsomarchFrame *frame, IsomarchCamera *camera,
                 IsomarchError *error) {
    const Film *film = user;
    const Arguments *arguments = film->stage->arguments;
    if (!keyframes_set_parameters(&film->keyframes, arguments->time + seconds, film->stage->scene, error))
        return false;
    *camera = stage_adjust_camera(arguments, film->stage->scene, frame);
    keyframes_move_camera(&film->keyframes, arguments->time + seconds, camera);
    // The turn ends one frame after the last, so that the film loops.
    if (arguments->turntable)
        stage_orbit(camera, 2 * M_PI * seconds / (film->video.frame_count * seconds_a_frame(&film->video)));
    return true;
}

static Status record(Film *film) {
    const Stage *stage = film->stage;
    const Arguments *arguments = stage->arguments;
    IsomarchError error;
    double keyed = arguments->keyframes ? film->keyframes.end - arguments->time : 0;
    Status status = plan_video(arguments, keyed > 0 ? keyed : DEFAULT_SECONDS, &film->video);
    if (status != STATUS_DONE) return status;
    // The automatic camera frames the scene as it is in the first frame.
    if (!keyframes_set_parameters(&film->keyframes, arguments->time, stage->scene, &error) ||
        !isomarch_scene_check(stage->scene, &film->video.frame, &error) ||
        !stage_find_viewpoint(arguments, stage->scene, &film->video.frame, &error))
        return status_from_error(&error);
    film->video.pose = pose;
    film->video.user = film;
    Job job;
    IsomarchTally tally;
    job_start(&job, arguments->assemble ? "Assembling" : "Rendering");
    bool saved = isomarch_scene_save_video(stage->scene, &film->video, arguments->output, &job.progress,
                                           &tally, &error);
    status = job_finish(&job, saved, &error);
    share_report(&tally, "frame");
    return status;
}

static Status film_scene(const Stage *stage) {
    stage_announce_entry(stage);
    Film film = {.stage = stage};
    const char *path = stage->arguments->keyframes;
    Status status = path ? keyframes_read(&film.keyframes, path, stage->scene) : STATUS_DONE;
    if (status == STATUS_DONE) status = record(&film);
    keyframes_free(&film.keyframes);
    return status;
}

static Status run(const Arguments *arguments) {
    Status status = plan_video(arguments, DEFAULT_SECONDS, &(IsomarchVideo){});
    if (status == STATUS_DONE && arguments->keyframes)
        status = stage_protect_input(arguments, arguments->keyframes);
    return status == STATUS_DONE ? stage_run(arguments, film_scene) : status;
}

const Command command_video = {
    .name = "video",
    .summary = "film the scene as MP4, WebM, GIF or numbered frames",
    .operands = {"SCENE"},
    .output = "FILE",
    .groups = OPTIONS_OUTPUT | OPTIONS_VIDEO | OPTIONS_FARM | OPTIONS_STEREO | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Draws frame K at the time --time + K / --fps. FILE ends in .mp4, .webm or .gif,\n"
                   "which need ffmpeg, or names numbered .png, .exr or .pfm frames as f%04d.png\n"
                   "does. A rerun keeps the numbered frames that are finished and up to date.",
    .examples = "isomarch video scene.glsl -o spin.mp4 --turntable\n"
                "isomarch video scene.glsl -o flight.webm --keyframes flight.txt --fps 60\n"
                "isomarch video scene.glsl -o frames/f%04d.png --duration 10 --shard 0/4",
    .run = run,
};
