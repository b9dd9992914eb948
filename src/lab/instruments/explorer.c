/* The explorer's scene, view and input. */
#include "lab/core/stage.h"
#include "lab/instruments/explorer_state.h"
#include "numeric/elementary.h"
#include "scene/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PARTS 10
#define MOST_PIXELS 1.2e6
#define LEAST_ZOOM 0.5
#define MOST_ZOOM 1e11 /* a pixel is then a few hundred roundings wide */
#define CLICK_SLOP 4   /* logical pixels */

static bool is_surveyed(const pnd_scene *scene) {
    return !scene_schema_of(scene)->part_count;
}

bool explorer_suits(const pnd_scene *scene) {
    const scene_schema *schema = scene_schema_of(scene);
    return scene_uses(scene, KEY_VIEW_EXPLORER) && !law_has(scene, LAW_ACTS) &&
           (is_surveyed(scene) ? schema->state_size && schema->state_size(scene) <= SURVEY_MOST_STATE
                               : scene_part_count(scene) <= MOST_PARTS);
}

explorer *explorer_create(int threads) {
    explorer *pane = calloc(1, sizeof *pane);
    worker_pool *pool = pool_create(threads);
    if (!pane || !pool) {
        free(pane);
        pool_free(pool);
        return NULL;
    }
    pane->pool = pool;
    pane->font = metrics_of_font(12);
    pane->zoom = 1;
    pane->reach = (map_point){PI, PI};
    return pane;
}

void explorer_free(explorer *pane) {
    if (!pane)
        return;
    pool_free(pane->pool);
    survey_close(&pane->plan);
    raster_free(&pane->picture);
    pnd_scene_free(pane->scene);
    text_free(&pane->description);
    free(pane->rgba);
    free(pane);
}

static bool is_ready(const explorer *pane) {
    return pane->scene && pane->frame.width > 0;
}

/* Call it after any change to the zoom, the centre or the size. */
static void reframe(explorer *pane) {
    raster_frame *frame = &pane->frame;
    double side = pane->zoom * fmax(fmin(frame->width, frame->height), 1);
    frame->x_step = 2 * pane->reach.x / side;
    frame->y_step = 2 * pane->reach.y / side;
    frame->x = clamp(frame->x, pane->home.x - 4 * pane->reach.x, pane->home.x + 4 * pane->reach.x);
    frame->y = clamp(frame->y, pane->home.y - 4 * pane->reach.y, pane->home.y + 4 * pane->reach.y);
    pane->moved = true;
    pane->failed = false;
}

void explorer_home(explorer *pane) {
    pane->zoom = 1;
    pane->frame.x = pane->home.x;
    pane->frame.y = pane->home.y;
    reframe(pane);
}

static pnd_status ask(explorer *pane, pnd_error *error) {
    return pool_set_question(pane->pool, &pane->question, pane->plan.model ? &pane->plan : NULL, error);
}

/* Notes all that the answers depend on, and says whether that has changed. */
static bool describe(explorer *pane, const map_question *question) {
    text description = {0};
    if (question->x.id)
        map_describe(question, &description);
    bool same = description.size && !description.failed &&
                strcmp(text_string(&description), text_string(&pane->description)) == 0;
    text_free(&pane->description);
    pane->description = description;
    return !same;
}

/* A survey chooses its own time, so that is left out of its description. */
static pnd_status plan_survey(explorer *pane, map *usual, bool *changed, pnd_error *error) {
    *usual = (map){.question = pane->question};
    usual->question.scene = pane->scene;
    usual->question.time = 0;
    usual->question.draft = false;
    if (!pane->plan.model)
        usual->question.x.id = NULL;
    if (!(*changed = describe(pane, &usual->question)))
        return PND_OK;
    TRY(survey_plan(&pane->plan, pane->scene, &usual->question, error));
    map_question timeless = usual->question;
    timeless.time = 0;
    describe(pane, &timeless);
    usual->x = pane->plan.axes[0];
    usual->y = pane->plan.axes[1];
    return PND_OK;
}

static pnd_status take_up_scene(explorer *pane, pnd_error *error) {
    map usual;
    bool changed = false;
    if (is_surveyed(pane->scene)) {
        TRY(plan_survey(pane, &usual, &changed, error));
    } else {
        survey_close(&pane->plan);
        usual = map_usual(pane->scene, &map_flip);
        changed = describe(pane, &usual.question);
    }
    pane->marker = (map_point){map_scene_value(pane->scene, usual.question.x.id, usual.question.x.item),
                               map_scene_value(pane->scene, usual.question.y.id, usual.question.y.item)};
    if (!changed)
        return PND_OK;
    map_point reach = {(usual.x.high - usual.x.low) / 2, (usual.y.high - usual.y.low) / 2};
    bool other_axes = usual.question.x.id != pane->question.x.id || usual.question.y.id != pane->question.y.id ||
                      reach.y != pane->reach.y;
    pane->question = usual.question;
    pane->question.draft = true;
    pane->reach = reach;
    pane->home = (map_point){usual.x.low + reach.x, usual.y.low + reach.y};
    if (other_axes) {
        raster_free(&pane->picture);
        explorer_home(pane);
    }
    raster_invalidate(&pane->picture, UINT8_MAX);
    pane->failed = false;
    return ask(pane, error);
}

static void drop_scene(explorer *pane) {
    pnd_scene_free(pane->scene);
    pane->scene = NULL;
    text_clear(&pane->description);
}

pnd_status explorer_set_scene(explorer *pane, const pnd_scene *scene, pnd_error *error) {
    if (!explorer_suits(scene))
        return FAIL(error, PND_UNSUPPORTED, "the explorer needs " EXPLORER_NEEDS);
    pnd_scene *copy = scene_clone(scene);
    if (!copy)
        return FAIL_NO_MEMORY(error);
    colours_id colours = (colours_id)scene_int(scene, KEY_VIEW_COLOURS);
    if (!pane->scene || colours != pane->colours) {
        map_fill_palette(&pane->palette, colours);
        pane->colours = colours;
        pane->stale = true;
    }
    pnd_scene_free(pane->scene);
    pane->question.scene = pane->scene = copy;
    pnd_status status = take_up_scene(pane, error);
    if (status != PND_OK)
        drop_scene(pane);
    return status;
}

const double *explorer_rest(const explorer *pane, int index) {
    return pane->plan.model && index < pane->plan.rest_count ? pane->plan.rests[index] : NULL;
}

void explorer_colour_rest(explorer *pane, int index, colour ink) {
    pane->stale |= pane->rest_inks[index] != ink;
    pane->rest_inks[index] = ink;
}

void explorer_set_font(explorer *pane, text_metrics font) {
    pane->font = font;
}

/* The picture is square, so that the first view holds each start once. The margins are fixed, so that it keeps its
 * place as the labels change; a narrow pane gives up its colour scale. */
void explorer_place(explorer *pane, box area, float density) {
    text_metrics font = pane->font;
    pane->has_scale = area.width >= 46 * font.advance;
    float left = 7.5F * font.advance, right = (pane->has_scale ? 9.0F : 2.0F) * font.advance;
    float above = 1.4F * font.line, below = 3.7F * font.line;
    float across = area.width - left - right, down = area.height - above - below, side = floorf(fminf(across, down));
    pane->area =
        (box){rintf(area.x + left + (across - side) / 2), rintf(area.y + above + (down - side) / 2), side, side};
    pane->outer = (box){area.x, pane->area.y - above, area.width, above + side + below};
    int width = 0, height = 0;
    if (pane->area.width >= 2 && pane->area.height >= 2 && isfinite(pane->area.width * pane->area.height)) {
        double scale = fmin(fmax(density, 1), sqrt(MOST_PIXELS / pane->area.width / pane->area.height));
        width = (int)clamp(ceil(pane->area.width * scale), 1, MOST_PIXELS);
        height = (int)clamp(ceil(pane->area.height * scale), 1, MOST_PIXELS);
    }
    if (width == pane->frame.width && height == pane->frame.height)
        return;
    pane->frame.width = width;
    pane->frame.height = height;
    reframe(pane);
}

bool explorer_settle(explorer *pane) {
    if (!is_ready(pane) || pane->failed)
        return false;
    if (pane->moved) {
        uint8_t *rgba = realloc(pane->rgba, (size_t)4 * pane->frame.width * pane->frame.height);
        pane->rgba = rgba ? rgba : pane->rgba;
        pane->moved = pane->failed = !rgba || !raster_reframe(&pane->picture, pane->frame);
        pane->stale = true;
    }
    return !pane->failed;
}

bool explorer_is_busy(const explorer *pane) {
    return is_ready(pane) && !pane->failed &&
           (pane->moved || pane->picture.stride > 0 || pool_awaits(pane->pool, &pane->picture));
}

static pnd_status choose_precision(explorer *pane) {
    if (pane->question.draft == explorer_wants_draft(pane))
        return PND_OK;
    pane->question.draft = explorer_wants_draft(pane);
    raster_invalidate(&pane->picture, 1);
    if (pane->plan.model)
        TRY(survey_set_draft(&pane->plan, pane->scene, pane->question.draft, NULL));
    return ask(pane, NULL);
}

static bool is_set_to_work(explorer *pane) {
    if (!explorer_is_busy(pane) || !explorer_settle(pane))
        return false;
    if (choose_precision(pane) != PND_OK)
        drop_scene(pane);
    return pane->scene != NULL;
}

static void after_work(explorer *pane, pnd_status status) {
    pane->stale = true;
    if (status == PND_STALLED) {
        pane->plan.time = pane->question.time /= 2;
        raster_invalidate(&pane->picture, UINT8_MAX);
        status = ask(pane, NULL);
    }
    if (status != PND_OK)
        drop_scene(pane);
}

void explorer_work(explorer *pane) {
    if (pool_awaits(pane->pool, &pane->picture)) /* what was lent is given up */
        raster_invalidate(&pane->picture, 0);
    if (is_set_to_work(pane))
        after_work(pane, pool_work(pane->pool, &pane->picture));
}

bool explorer_lend(explorer *pane, explorer_share *share) {
    return is_set_to_work(pane) && pool_lend(pane->pool, &pane->picture, share);
}

void explorer_take(explorer *pane, const explorer_share *share) {
    if (is_ready(pane))
        after_work(pane, pool_take(pane->pool, &pane->picture, share));
}

static map_point values_at(const explorer *pane, point at) {
    return (map_point){raster_x(&pane->frame, ((double)at.x - pane->area.x) / pane->area.width * pane->frame.width),
                       raster_y(&pane->frame, ((double)at.y - pane->area.y) / pane->area.height * pane->frame.height)};
}

static bool marker_is_in_view(const explorer *pane) {
    const raster_frame *frame = &pane->frame;
    return 2 * fabs(pane->marker.x - frame->x) < frame->x_step * frame->width &&
           2 * fabs(pane->marker.y - frame->y) < frame->y_step * frame->height;
}

void explorer_zoom(explorer *pane, point about, double factor) {
    double zoom = clamp(pane->zoom * factor, pane->plan.model ? LEAST_ZOOM / 8 : LEAST_ZOOM, MOST_ZOOM);
    if (!is_ready(pane) || !(factor > 0) || zoom == pane->zoom)
        return;
    if (box_holds(pane->area, about) || marker_is_in_view(pane)) {
        map_point fixed = box_holds(pane->area, about) ? values_at(pane, about) : pane->marker;
        pane->frame.x = fixed.x + (pane->frame.x - fixed.x) * pane->zoom / zoom;
        pane->frame.y = fixed.y + (pane->frame.y - fixed.y) * pane->zoom / zoom;
    }
    pane->zoom = zoom;
    reframe(pane);
}

/* By whole pixels, so that every sample is kept. */
void explorer_pan(explorer *pane, float dx, float dy) {
    if (!is_ready(pane) || !isfinite(dx) || !isfinite(dy))
        return;
    pane->owed_x += (double)dx * pane->frame.width / pane->area.width;
    pane->owed_y += (double)dy * pane->frame.height / pane->area.height;
    double columns = rint(pane->owed_x), rows = rint(pane->owed_y);
    if (columns == 0 && rows == 0)
        return;
    pane->owed_x -= columns;
    pane->owed_y -= rows;
    pane->frame.x -= columns * pane->frame.x_step;
    pane->frame.y += rows * pane->frame.y_step;
    reframe(pane);
}

bool explorer_press(explorer *pane, point at) {
    pane->pressed = is_ready(pane) && box_holds(pane->area, at);
    pane->dragged = false;
    pane->grip = at;
    return pane->pressed;
}

void explorer_move(explorer *pane, point at) {
    float dx = at.x - pane->grip.x, dy = at.y - pane->grip.y;
    if (!pane->pressed || (!pane->dragged && dx * dx + dy * dy <= CLICK_SLOP * CLICK_SLOP))
        return;
    pane->dragged = true;
    pane->grip = at;
    explorer_pan(pane, dx, dy);
}

bool explorer_release(explorer *pane, point at) {
    explorer_move(pane, at);
    bool clicked = pane->pressed && !pane->dragged && is_ready(pane);
    pane->pressed = false;
    if (!clicked)
        return false;
    /* The middle of the pixel, which is the start that its colour speaks for. */
    double column = floor(((double)pane->grip.x - pane->area.x) / pane->area.width * pane->frame.width);
    double row = floor(((double)pane->grip.y - pane->area.y) / pane->area.height * pane->frame.height);
    pane->marker = (map_point){raster_x(&pane->frame, column + 0.5), raster_y(&pane->frame, row + 0.5)};
    return true;
}

pnd_status explorer_apply(const explorer *pane, pnd_scene *scene, pnd_error *error) {
    if (!pane->scene)
        return FAIL(error, PND_BAD_ARGUMENT, "the explorer has no scene");
    TRY(scene_set_number(scene, pane->question.x, pane->marker.x, error));
    return scene_set_number(scene, pane->question.y, pane->marker.y, error);
}
