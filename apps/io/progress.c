#include "io/progress.h"

#include "io/process.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double QUIET_START = 0.5, REDRAW_INTERVAL = 0.1; /* s */

static void describe_time_left(double seconds, char *out, size_t size) {
    if (!(seconds < 1e9))
        out[0] = '\0';
    else if (seconds < 90)
        snprintf(out, size, "%.0f s left", ceil(seconds));
    else if (seconds < 5400)
        snprintf(out, size, "%.0f min left", seconds / 60);
    else if (seconds < 172800)
        snprintf(out, size, "%.1f h left", seconds / 3600);
    else
        snprintf(out, size, "%.0f days left", seconds / 86400);
}

static void draw(const progress *bar, double fraction, double elapsed) {
    struct winsize size;
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    int width = (int)fmax(0, fmin(30, columns - (int)strlen(bar->label) - 26)), done = (int)(fraction * width);
    char left[32], line[160];
    describe_time_left(fraction > bar->first ? elapsed * (1 - fraction) / (fraction - bar->first) : INFINITY, left,
                       sizeof left);
    snprintf(line, sizeof line, "%s [%.*s%*s] %3.0f%%  %s", bar->label, done, "##############################",
             width - done, "", floor(100 * fraction), left);
    fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
}

static bool report(void *context, double fraction) {
    progress *bar = context;
    if (bar->enabled) {
        double now = process_now();
        fraction = fmin(fmax(fraction, 0), 1);
        if (bar->first < 0)
            bar->first = fraction;
        if (now - bar->began > QUIET_START && now - bar->drawn > REDRAW_INTERVAL) {
            draw(bar, fraction, now - bar->began);
            bar->drawn = now;
            bar->showing = true;
        }
    }
    return !process_stop_signal();
}

void progress_begin(progress *bar, const char *label) {
    *bar = (progress){.watcher = {report, bar},
                      .label = label,
                      .began = process_now(),
                      .first = -1,
                      .enabled = isatty(STDERR_FILENO)};
}

void progress_erase(progress *bar) {
    if (bar->showing)
        fputs("\r\033[K", stderr);
    bar->showing = false;
}

static bool not_interrupted(void *context, double fraction) {
    (void)context, (void)fraction;
    return !process_stop_signal();
}

const watcher progress_unseen = {not_interrupted, NULL};
