// The format is PKWARE's APPNOTE, version 4.5. Every member has the same date, so equal contents give equal
// files.

#include "io/zip.h"

#include <errno.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 30, LOCAL_EXTRA = 20, CENTRAL_EXTRA = 28, DEFLATED = 8, FIRST_OF_1980 = 0x21 };

typedef struct Compressor {
    struct isal_zstream stream;
    uint8_t workspace[ISAL_DEF_LVL3_DEFAULT], chunk[1 << 16];
} Compressor;

struct ZipMember {
    Zip *zip;
    const char *name;
    uint64_t header, start, size, stored_size;
    uint32_t checksum;
    Compressor *compressor; // Null if it is stored
};

static void put(const Zip *zip, uint64_t number, size_t size) { fwrite(&number, size, 1, zip->stream); }

// A large archive has the number in an extra field.
static void put_size(const Zip *zip, uint64_t number) { put(zip, zip->large ? UINT32_MAX : number, 4); }

static void put_header(const ZipMember *member, bool central) {
    const Zip *zip = member->zip;
    uint64_t version = zip->large ? 45 : 20, extra = !zip->large ? 0 : central ? CENTRAL_EXTRA : LOCAL_EXTRA;
    put(zip, central ? 0x02014B50 : 0x04034B50, 4);
    if (central) put(zip, version, 2);
    put(zip, version, 4);
    put(zip, member->compressor ? DEFLATED : 0, 4);
    put(zip, FIRST_OF_1980, 2);
    put(zip, member->checksum, 4);
    put_size(zip, member->stored_size);
    put_size(zip, member->size);
    put(zip, strlen(member->name), 2);
    put(zip, extra, 2);
    if (central) {
        put(zip, 0, 6); // its comment, disk and attributes
        put(zip, 0, 4);
        put_size(zip, member->header);
    }
    fputs(member->name, zip->stream);
    if (!extra) return;
    put(zip, 1 | (extra - 4) << 16, 4);
    put(zip, member->size, 8);
    put(zip, member->stored_size, 8);
    if (central) put(zip, member->header, 8);
}

static void store(ZipMember *member, const void *bytes, size_t size) {
    fseeko(member->zip->stream, (off_t)(member->start + member->stored_size), SEEK_SET);
    fwrite(bytes, 1, size, member->zip->stream);
    member->stored_size += size;
}

static void compress(ZipMember *member, const char *bytes, size_t size) {
    struct isal_zstream *stream = &member->compressor->stream;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = (uint32_t)size;
    do {
        stream->next_out = member->compressor->chunk;
        stream->avail_out = sizeof member->compressor->chunk;
        if (isal_deflate(stream) != COMP_OK) abort();
        store(member, member->compressor->chunk, sizeof member->compressor->chunk - stream->avail_out);
    } while (stream->end_of_stream ? stream->internal_state.state != ZSTATE_END : stream->avail_in > 0);
}

static ssize_t write_member(void *cookie, const char *bytes, size_t size) {
    ZipMember *member = cookie;
    member->checksum = crc32_gzip_refl(member->checksum, (const uint8_t *)bytes, size);
    member->size += size;
    if (member->compressor)
        compress(member, bytes, size);
    else
        store(member, bytes, size);
    return (ssize_t)size;
}

static int close_member(void *cookie) {
    ZipMember *member = cookie;
    if (member->compressor) {
        member->compressor->stream.end_of_stream = 1;
        compress(member, "", 0);
        member->zip->end += member->stored_size;
    }
    fseeko(member->zip->stream, (off_t)member->header, SEEK_SET);
    put_header(member, false);
    return 0;
}

static FILE *add(Zip *zip, const char *name, uint64_t size, Compressor *compressor) {
    enum { BUFFER_SIZE = 1 << 16 };
    ZipMember *member = ARENA_NEW(&zip->arena, ZipMember, 1);
    *member = (ZipMember){zip, name, zip->end,
                          zip->end + HEADER_SIZE + strlen(name) + (zip->large ? LOCAL_EXTRA : 0),
                          .compressor = compressor};
    zip->end = member->start + size;
    ARRAY_PUSH(&zip->arena, &zip->members, member);
    FILE *stream =
        fopencookie(member, "w", (cookie_io_functions_t){.write = write_member, .close = close_member});
    if (!stream) abort();
    setvbuf(stream, arena_allocate(&zip->arena, BUFFER_SIZE), _IOFBF, BUFFER_SIZE);
    return stream;
}

FILE *zip_add_stored(Zip *zip, const char *name, uint64_t size) { return add(zip, name, size, nullptr); }

FILE *zip_add_compressed(Zip *zip, const char *name) {
    Compressor *compressor = ARENA_NEW(&zip->arena, Compressor, 1);
    isal_deflate_init(&compressor->stream);
    compressor->stream.level = 3;
    compressor->stream.level_buf = compressor->workspace;
    compressor->stream.level_buf_size = sizeof compressor->workspace;
    return add(zip, name, 0, compressor);
}

static void put_large_ending(const Zip *zip, uint64_t directory_end) {
    const uint64_t numbers[][2] = {{0x06064B50, 4},
                                   {44, 8},
                                   {45, 2},
                                   {45, 2},
                                   {0, 8},
                                   {zip->members.count, 8},
                                   {zip->members.count, 8},
                                   {directory_end - zip->end, 8},
                                   {zip->end, 8},
                                   {0x07064B50, 8},
                                   {directory_end, 8},
                                   {1, 4}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) put(zip, numbers[i][0], numbers[i][1]);
}

bool zip_finish(Zip *zip) {
    bool fits = zip->end < UINT32_MAX;
    fseeko(zip->stream, (off_t)zip->end, SEEK_SET);
    for (size_t i = 0; i < zip->members.count; i++) {
        put_header(zip->members.items[i], true);
        fits &= zip->members.items[i]->size < UINT32_MAX;
    }
    uint64_t directory_end = (uint64_t)ftello(zip->stream);
    if (zip->large) put_large_ending(zip, directory_end);
    put(zip, 0x06054B50, 8);
    put(zip, zip->members.count | zip->members.count << 16, 4);
    put(zip, directory_end - zip->end, 4);
    put_size(zip, zip->end);
    put(zip, 0, 2);
    arena_free(&zip->arena);
    if (!fits && !zip->large) errno = EFBIG;
    return fits || zip->large;
}
