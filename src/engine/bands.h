// Drawing pictures for files, in pieces that are large enough to keep every core busy, and small enough that
// progress moves and a cancel is soon heard. Their sizes never depend on timing, so a job always gives the
// same bytes.

#pragma once

#include "io/image.h"

typedef struct Bands {
    IsomarchFrame frame;
    int rows; // in each but the last
    int count;
} Bands;

// The part of a job's progress that one piece of work stands for.
typedef struct ProgressSpan {
    const IsomarchProgress *progress; // may be null
    int index, count;
} ProgressSpan;

// Fails if the job is cancelled.
bool progress_report(const IsomarchProgress *progress, double fraction, IsomarchError *error);

// The complete frame, with the samples that the scene chooses, and its transparency if the file can hold
// that.
IsomarchFrame bands_complete_frame(IsomarchScene *scene, const IsomarchFrame *frame, bool holds_alpha);

// These take a complete frame.
ImageLayout bands_layout(const IsomarchFrame *frame);
Bands bands_divide(const IsomarchFrame *frame, IsomarchDeviceKind device);
// The frame with that band as its region.
IsomarchFrame bands_frame(const Bands *bands, int index);
// The bytes that the frame's region takes.
size_t bands_size(const IsomarchFrame *frame, ImagePixels kind);
// Draws the frame's region, a few samples at a time.
bool bands_draw(IsomarchScene *scene, const IsomarchFrame *frame, ProgressSpan span, IsomarchError *error);
bool bands_read(IsomarchScene *scene, ImagePixels kind, void *pixels, IsomarchError *error);

// Fills `pixels` with one band.
typedef bool BandSource(void *context, const IsomarchFrame *band, ProgressSpan span, ImagePixels kind,
                        void *pixels, IsomarchError *error);

// Draws the band. The context is the scene.
BandSource bands_from_scene;
// Writes a picture whose bands come from the source.
bool bands_save(const Bands *bands, const char *path, BandSource *source, void *context,
                const IsomarchProgress *progress, IsomarchError *error);
