// Jobs in many parts: the frames of a video, and the tiles of a poster. Several processes can share such a
// job, and one that was stopped goes on from where it was (docs/video.md).

#ifndef ISOMARCH_SEQUENCE_H
#define ISOMARCH_SEQUENCE_H

#include "isomarch/isomarch.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ISOMARCH_MAX_VIDEO_SIDE = 16384, ISOMARCH_MAX_VIDEO_FRAMES = 10000000 };

// What one process does of a job. Zero is all of it. Unless the output is itself numbered frames, shards put
// their parts in a folder named as the output, with ".parts" added.
typedef struct IsomarchShare {
    int shard, shard_count; // draws each part whose number leaves the remainder `shard`
    bool assemble;          // draws nothing: fails unless every part is finished, and then joins them
} IsomarchShare;

// What became of a share's parts.
typedef struct IsomarchTally {
    int drawn;
    int kept;    // whole and up to date already
    int removed; // left by an earlier job that had another scene or other settings
} IsomarchTally;

typedef struct IsomarchVideo {
    IsomarchFrame frame; // the first; each later one differs in its time, and as `pose` says
    int frame_count;
    int rate_numerator, rate_denominator; // frames a second; default 30 / 1
    // Sets the camera and the scene's parameters for the frame's time, which is `seconds` after the first. It
    // is asked in any order and more than once, and must give the same each time. May be NULL.
    bool (*pose)(void *user, double seconds, const IsomarchFrame *frame, IsomarchCamera *camera,
                 IsomarchError *error);
    void *user;
    IsomarchShare share;
} IsomarchVideo;

// Whether such a video can be written there. The path ends in .mp4, .webm or .gif, which need ffmpeg on the
// PATH, or it is a PNG, EXR or PFM file whose name has a place for the frame's number, such as "f%04d.png".
bool isomarch_video_validate(const IsomarchVideo *video, const char *path, IsomarchError *error);
// Frames are encoded while the next are drawn. `progress` may be NULL.
bool isomarch_scene_save_video(IsomarchScene *scene, const IsomarchVideo *video, const char *path,
                               const IsomarchProgress *progress, IsomarchTally *tally, IsomarchError *error);

// A share of isomarch_scene_save_image. The assembled file has the same bytes as that gives.
bool isomarch_scene_save_poster(IsomarchScene *scene, const IsomarchFrame *frame, const IsomarchShare *share,
                                const char *path, const IsomarchProgress *progress, IsomarchTally *tally,
                                IsomarchError *error);

#ifdef __cplusplus
}
#endif

#endif
