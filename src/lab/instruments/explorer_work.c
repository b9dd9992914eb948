/* With no clock, a slice is timed by the kernel's calls to its watcher, which come about a millisecond apart. */
#include "lab/instruments/explorer_work.h"

#include "base/parallel.h"
#include "draw/map_look.h"

#include <math.h>
#include <stdlib.h>

#define FEWEST_SPOTS 8 /* for one thread in one slice */
#define FIRST_SPOTS 128
#define MOST_SPOTS 2048
#define WANTED_TICKS 5
#define MOST_TICKS 20 /* a slice that runs longer is dropped, and tried again with fewer spots */
#define LAST_TICKS 80 /* the same, once there can be no fewer */

typedef struct {
    map_sampler sampler;
    canvas_spot spots[MOST_SPOTS];
    map_point points[MOST_SPOTS];
    double times[MOST_SPOTS];
    int count, ticks, most_ticks;
    pnd_status status;
} hand;

struct explorer_crew {
    int threads, spots;
    hand hands[];
};

explorer_crew *crew_create(int threads) {
    threads = threads < 1 ? 1 : threads > MAX_THREADS ? MAX_THREADS : threads;
    explorer_crew *crew = calloc(1, sizeof *crew + threads * sizeof(hand));
    if (crew)
        crew->threads = threads;
    return crew;
}

void crew_free(explorer_crew *crew) {
    for (int i = 0; crew && i < crew->threads; i++)
        map_sampler_close(&crew->hands[i].sampler);
    free(crew);
}

pnd_status crew_ask(explorer_crew *crew, const map_question *question, pnd_error *error) {
    crew->spots = FIRST_SPOTS;
    for (int i = 0; i < crew->threads; i++) {
        map_sampler_close(&crew->hands[i].sampler);
        TRY(map_sampler_open(&crew->hands[i].sampler, question, NULL, error));
    }
    return PND_OK;
}

static bool count_tick(void *context, double fraction) {
    (void)fraction;
    hand *mine = context;
    return ++mine->ticks <= mine->most_ticks;
}

static void play_hand(void *context, size_t index, int worker) {
    (void)worker;
    hand *mine = &((explorer_crew *)context)->hands[index];
    watcher clock = {count_tick, mine};
    mine->status = map_sample(&mine->sampler, mine->points, mine->count, &clock, mine->times, NULL);
}

/* Neighbours cost about the same, so dealing them in turn shares the work evenly. A slice keeps to one pass, since
 * the next pass skips what this one paints. Returns how many hands have spots. */
static int deal(explorer_crew *crew, canvas *picture) {
    for (int i = 0; i < crew->threads; i++) {
        crew->hands[i].count = crew->hands[i].ticks = 0;
        crew->hands[i].most_ticks = crew->spots > FEWEST_SPOTS ? MOST_TICKS : LAST_TICKS;
    }
    int dealt = 0;
    for (canvas_spot spot; dealt < crew->threads * crew->spots && canvas_next(picture, &spot); dealt++) {
        if (dealt > 0 && spot.stride != crew->hands[0].spots[0].stride) {
            canvas_rewind(picture, spot);
            break;
        }
        hand *to = &crew->hands[dealt % crew->threads];
        to->spots[to->count] = spot;
        to->points[to->count++] =
            (map_point){canvas_x(&picture->frame, spot.column + 0.5), canvas_y(&picture->frame, spot.row + 0.5)};
    }
    return dealt < crew->threads ? dealt : crew->threads;
}

static uint8_t shade_of(double time, double longest) {
    if (!isfinite(time))
        return isnan(time) ? SHADE_FAILED : SHADE_NEVER;
    return (uint8_t)rint(SHADE_LAST * fmax(1 + log(time / longest) / log(MAP_TIME_SPAN), 0));
}

pnd_status crew_work(explorer_crew *crew, canvas *picture) {
    int playing = deal(crew, picture), ticks = 0;
    parallel_for(playing, playing > 1 ? playing : 1, play_hand, crew);
    for (int i = 0; i < playing; i++) {
        const hand *played = &crew->hands[i];
        if (played->status != PND_OK && played->status != PND_CANCELLED)
            return played->status;
        for (int k = 0; played->status == PND_OK && k < played->count; k++)
            canvas_paint(picture, played->spots[k], shade_of(played->times[k], played->sampler.question.time));
        ticks = played->ticks > ticks ? played->ticks : ticks;
    }
    int spots = crew->spots;
    if (ticks > crew->hands[0].most_ticks) {
        canvas_rewind(picture, crew->hands[0].spots[0]);
        if (spots == FEWEST_SPOTS)
            return PND_STALLED;
    }
    spots = ticks < WANTED_TICKS ? spots + spots / 4 : spots * WANTED_TICKS / ticks;
    crew->spots = spots < FEWEST_SPOTS ? FEWEST_SPOTS : spots > MOST_SPOTS ? MOST_SPOTS : spots;
    return PND_OK;
}
