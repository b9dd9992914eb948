/* Raw frames go down a pipe to ffmpeg, with no shell between. */
#include "film/film.h"

#include "base/number.h"
#include "io/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    encoder base;
    const char *path;
    pid_t ffmpeg;
    FILE *frames;
    size_t frame_bytes;
    process_cleanup cleanup;
} mp4_encoder;

typedef struct {
    char *name, *quality[2];
    bool is_h264;
} codec;

/* The best first. The last is built into ffmpeg itself. */
static const codec CODECS[] = {
    {"libx264", {"-crf", "18"}, true}, {"libopenh264", {"-qmax", "20"}, true}, {"mpeg4", {"-q:v", "2"}, false}};

static bool succeeds(pid_t child) {
    int result = -1;
    while (waitpid(child, &result, 0) < 0 && errno == EINTR) {
    }
    return result == 0;
}

static pnd_status add(encoder *base, const uint8_t *pixels, colour background, pnd_error *error) {
    (void)background;
    mp4_encoder *self = (mp4_encoder *)base;
    if (fwrite(pixels, 1, self->frame_bytes, self->frames) == self->frame_bytes)
        return PND_OK;
    return errno == EINTR ? FAIL(error, PND_CANCELLED, "interrupted")
                          : FAIL(error, PND_WRITE_FAILED, "ffmpeg stopped before %s was written", self->path);
}

static void kill_ffmpeg(void *context) {
    kill(((mp4_encoder *)context)->ffmpeg, SIGKILL);
}

static pnd_status end(encoder *base, pnd_status status, pnd_error *error) {
    mp4_encoder *self = (mp4_encoder *)base;
    if (status != PND_OK)
        kill_ffmpeg(self);
    bool sent = self->frames && fclose(self->frames) == 0;
    bool finished = succeeds(self->ffmpeg);
    process_remove_cleanup(&self->cleanup);
    if (status == PND_OK && !(sent && finished))
        status = FAIL(error, PND_WRITE_FAILED, "ffmpeg failed to write %s", self->path);
    free(self);
    return status;
}

/* Returns 0, or the reason that ffmpeg could not be started. With no `input`, it reads and says nothing. */
static int spawn(char *const *words, int input, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    for (int stream = 0; input < 0 && stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    int failure = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Only a trial tells, since some builds list an encoder whose library is a stub. */
static bool can_encode(const codec *kind) {
    /* clang-format off */
    char *words[] = {"ffmpeg", "-f", "rawvideo", "-video_size", "64x64", "-i", "/dev/zero", "-frames:v", "1",
                     "-c:v", kind->name, "-f", "null", "-", NULL};
    /* clang-format on */
    pid_t child;
    return spawn(words, -1, &child) == 0 && succeeds(child);
}

static const codec *choose_codec(void) {
    const codec *kind = CODECS;
    while (kind->is_h264 && (process_stop_signal() || !can_encode(kind)))
        kind++;
    return kind;
}

static int spawn_ffmpeg(const char *path, const film_settings *settings, int input, pid_t *child) {
    const codec *kind = choose_codec();
    char size[32], rate[NUMBER_TEXT_SIZE], *target;
    snprintf(size, sizeof size, "%dx%d", settings->width, settings->height);
    number_format(settings->fps, rate);
    /* The prefix keeps a name with a colon or a leading dash a file's name. */
    if (asprintf(&target, "file:%s", path) < 0)
        return ENOMEM;
    /* clang-format off */
    char *words[] = {"ffmpeg", "-loglevel", "error", "-xerror", "-y",
                     "-f", "rawvideo", "-pixel_format", "bgra", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
                     "-vf", "scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p",
                     "-c:v", kind->name, kind->quality[0], kind->quality[1],
                     "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
                     "-movflags", "+faststart", "-f", "mp4", target, NULL};
    /* clang-format on */
    int failure = spawn(words, input, child);
    free(target);
    if (!failure && !kind->is_h264 && !process_stop_signal())
        process_say("this ffmpeg has no H.264 encoder (libx264 or libopenh264), so the film is MPEG-4 Part 2, which "
                    "browsers do not play; install an ffmpeg that has one, or write a .gif");
    return failure;
}

pnd_status mp4_begin(output *out, const film_settings *settings, encoder **made, pnd_error *error) {
    if (!out->temporary)
        return FAIL(error, PND_BAD_ARGUMENT, "%s is not an ordinary file, which an mp4 needs", out->path);
    int ends[2];
    mp4_encoder *self = malloc(sizeof *self);
    if (!self || pipe2(ends, O_CLOEXEC) != 0) {
        free(self);
        return FAIL_NO_MEMORY(error);
    }
    *self = (mp4_encoder){{add, end}, out->path, .frame_bytes = (size_t)settings->width * (size_t)settings->height * 4};
    int failure = spawn_ffmpeg(out->temporary, settings, ends[0], &self->ffmpeg);
    close(ends[0]);
    self->frames = failure ? NULL : fdopen(ends[1], "wb");
    if (self->frames) {
        process_add_cleanup(&self->cleanup, kill_ffmpeg, self);
        *made = &self->base;
        return PND_OK;
    }
    close(ends[1]);
    if (!failure)
        return end(&self->base, FAIL_NO_MEMORY(error), error);
    free(self);
    return FAIL(error, PND_WRITE_FAILED,
                "an mp4 needs ffmpeg, which cannot be run (%s); install it, as with 'sudo apt install ffmpeg', or "
                "write a .gif",
                strerror(failure));
}
