/* A chain on a cart, as a system of the lab. The cart's measures are shares of the chain's length. */
#include "lab/systems/chain/pendulum.h"
#include "lab/systems/list.h"
#include "numeric/elementary.h"

#define HALF_WIDTH 0.19
#define TOP 0.025
#define BOTTOM (-0.115)
#define WHEEL 0.048
#define GROUND (BOTTOM - 0.012 - WHEEL)
#define SLACK 0.3       /* the least that the cart may be off centre */
#define CAMERA_LAG 2.5  /* s */
#define EXPOSURE_SPAN 3 /* the most of its past travel that a long exposure shows, on either side of the cart */

/* What is remembered of each trajectory. */
typedef struct {
    upright_record upright;
    double camera;              /* m: where a following camera stood at the latest sample */
    double leftmost, rightmost; /* m, that the cart has been */
    bool left_track;
} cart_travel;

static cart_travel *travel_of(const trajectory *of) {
    return of->own;
}

/* Where a camera that creeps after the cart has got to. */
static double camera_now(const trajectory *of) {
    double x = sim_state(of->sim)[0], camera = travel_of(of)->camera;
    return camera + (x - camera) * fmin((sim_time(of->sim) - of->sampled) / CAMERA_LAG, 1);
}

static void at_sample(trajectory *of) {
    cart_travel *travel = travel_of(of);
    double x = sim_state(of->sim)[0];
    upright_follow(of);
    if (of->path.count == 0) {
        travel->camera = fabs(x) < 2 * of->size ? 0 : x;
        travel->leftmost = travel->rightmost = x;
    }
    travel->leftmost = fmin(travel->leftmost, x);
    travel->rightmost = fmax(travel->rightmost, x);
    travel->camera = camera_now(of);
    travel->left_track |= fabs(x) > scene_number(sim_scene(of->sim), KEY_CART_TRACK);
}

/* All the ground that the cart has covered, unless it has run away. */
static framing frame_exposure(const trajectory *of, double reach) {
    double x = sim_state(of->sim)[0], span = EXPOSURE_SPAN * of->size;
    double left = clamp(travel_of(of)->leftmost, x - span, x), right = clamp(travel_of(of)->rightmost, x, x + span);
    return (framing){{(left + right) / 2, 0}, {(right - left) / 2 + reach, reach}};
}

/* The camera lags less and less as the chain nears the side, so all of it always shows. It rests during a drag. */
static framing frame(const experiment *of, const stage *on) {
    const trajectory *main = &of->trial.main;
    double reach = links_reach(main), x = sim_state(main->sim)[0];
    planar half = {reach + SLACK * main->size, reach};
    if (of->trial.film && scene_int(of->scene, KEY_VIEW_TRAIL) == TRAIL_STAY)
        return frame_exposure(main, reach);
    if (of->held)
        return (framing){on->centre, half};
    double slack = fmax(half.x, reach * on->area.width / fmaxf(on->area.height, 1)) - reach;
    double lag = (x - camera_now(main)) / slack, square = fmin(lag * lag, 1e100);
    return (framing){{x - slack * clamp(lag / sqrt(sqrt(1 + square * square)), -1, 1), 0}, half};
}

/* In a terminal the cart is measured in whole dots, and is larger, or its parts would run together. */
typedef struct {
    float half_width, height, wheel;
} dotted_cart;

static dotted_cart cart_in_dots(const stage *on, double size) {
    float unit = (float)(size * on->scale);
    return (dotted_cart){fmaxf(rintf(0.22F * unit), 5), fmaxf(rintf(0.11F * unit), 3),
                         fmaxf(rintf(0.12F * unit), 3) / 2};
}

static double ground_level(const stage *on, double size) {
    dotted_cart dots = cart_in_dots(on, size);
    return on->coarse ? -(dots.height + 2 * dots.wheel + 0.5) / on->scale : GROUND * size;
}

static void draw_scale(const stage *on, double ground, double left, double right) {
    double step = round_step_above(on->metrics.advance * (on->coarse ? 9 : 11) / on->scale);
    int parts = on->coarse ? 1 : 5;
    double first = floor(left / step) * parts;
    for (int i = 0; i < 400 && (first + i) * step / parts < right; i++) {
        double x = (first + i) * step / parts;
        bool major = i % parts == 0;
        point at = stage_point(on, (planar){x, ground});
        float length = on->coarse ? 2 : on->pen * (major ? 9.0F : 4.0F);
        shapes_line(on->list, at, (point){at.x, at.y + length}, on->pen, major ? on->theme->muted : on->theme->border,
                    0);
        float room = 3.5F * on->metrics.advance;
        if (major && at.x > on->area.x + room && at.x < on->area.x + on->area.width - room)
            shapes_text(on->list, (point){at.x, at.y + length + 0.8F * on->metrics.line}, on->metrics.size,
                        on->theme->muted, SHAPE_CENTRED, "%.6g m", x + 0.0);
    }
}

static void draw_post(const stage *on, planar foot, double height, colour ink) {
    stage_line(on, foot, (planar){foot.x, foot.y + height}, 3 * on->pen, ink, 0);
}

static void draw_behind(const experiment *of, const stage *on) {
    double size = of->trial.main.size, ground = ground_level(on, size);
    double left = on->centre.x - on->area.width / 2 / on->scale, right = 2 * on->centre.x - left;
    double end = scene_number(of->scene, KEY_CART_TRACK);
    draw_scale(on, ground, left, right);
    stage_line(on, (planar){left, ground}, (planar){right, ground}, 2 * on->pen,
               isfinite(end) ? on->theme->border : on->theme->muted, 0);
    if (isfinite(end)) {
        colour ink = travel_of(&of->trial.main)->left_track ? on->theme->error : on->theme->muted;
        stage_line(on, (planar){-end, ground}, (planar){end, ground}, 3 * on->pen, ink, 0);
        draw_post(on, (planar){-end, ground}, 0.08 * size, ink);
        draw_post(on, (planar){end, ground}, 0.08 * size, ink);
    }
    if (sim_law(of->trial.main.sim))
        draw_post(on, (planar){scene_number(of->scene, KEY_CONTROL_TARGET), ground}, 0.03 * size, on->theme->good);
}

static void draw_wheel(const stage *on, planar hub, double radius, double turned) {
    point centre = stage_point(on, hub);
    float pixels = (float)(radius * on->scale);
    shapes_disc(on->list, centre, pixels, 0, on->theme->background, 0);
    shapes_disc(on->list, centre, pixels, 0.25F * pixels, on->theme->rod, 0);
    planar spoke;
    own_sincos(turned, &spoke.x, &spoke.y);
    for (int i = 0; i < 2; i++, spoke = planar_left(spoke))
        stage_line(on, planar_moved(hub, -0.8 * radius, spoke), planar_moved(hub, 0.8 * radius, spoke), 0.14F * pixels,
                   on->theme->muted, 0);
}

/* The arrow is half its full length for a force of half the limit, or else of about half the cart's weight. */
static void draw_force(const experiment *of, const stage *on, double x, double u, double height, colour ink) {
    const chain_model *model = pendulum_model(&of->trial.main);
    double size = of->trial.main.size;
    double usual = fmin(scene_number(of->scene, KEY_CONTROL_LIMIT), 10 * model->cart_mass) / 2;
    double clear = on->coarse ? (cart_in_dots(on, size).half_width + 2) / on->scale : (HALF_WIDTH + 0.02) * size;
    planar from = {x + copysign(clear, u), height * size};
    planar to = {from.x + 0.75 * size * u / (fabs(u) + usual + 1e-9), from.y};
    stage_arrow(on, stage_point(on, from), stage_point(on, to), ink);
}

static void draw_dotted_cart(const stage *on, double x, double size) {
    dotted_cart dots = cart_in_dots(on, size);
    point top = stage_point(on, (planar){x, 0});
    top = (point){rintf(top.x), rintf(top.y)};
    shapes_box(on->list, (box){top.x - dots.half_width, top.y, 2 * dots.half_width, dots.height}, 0, 0,
               on->theme->accent, 0);
    for (int side = -1; side <= 1; side += 2) {
        float out = rintf(0.6F * dots.half_width - dots.wheel) + dots.wheel;
        shapes_disc(on->list, (point){top.x + (float)side * out, top.y + dots.height + dots.wheel}, dots.wheel, 0,
                    on->theme->rod, 0);
    }
}

static void draw_cart(const stage *on, double x, double size, bool pointed_at) {
    point corner = stage_point(on, (planar){x - HALF_WIDTH * size, TOP * size});
    float unit = (float)(size * on->scale);
    box body = {corner.x, corner.y, (float)(2 * HALF_WIDTH) * unit, (float)(TOP - BOTTOM) * unit};
    colour ink = on->theme->accent;
    shapes_box(on->list, body, 0.025F * unit, 0, colour_mix(on->theme->background, ink, 0.4), 0);
    shapes_box(on->list, body, 0.025F * unit, on->pen * (pointed_at ? 3.5F : 1.5F), ink, 0);
    for (int side = -1; side <= 1; side += 2)
        draw_wheel(on, (planar){x + side * 0.115 * size, (GROUND + WHEEL) * size}, WHEEL * size, x / (WHEEL * size));
}

static void draw_body(const experiment *of, const stage *on, double presence) {
    double size = of->trial.main.size, x = sim_state(of->trial.main.sim)[0];
    if (on->coarse)
        draw_dotted_cart(on, x, size);
    else
        draw_cart(on, x, size, on->pointer.part == 0 && !on->film);
    if (pendulum_model(&of->trial.main)->joint == 0) {
        draw_force(of, on, x, sim_input(of->trial.main.sim), (TOP + BOTTOM) / 2, on->theme->good);
        draw_force(of, on, x, links_disturbance(&of->trial.main), TOP, on->theme->warning);
    }
    links_draw(of, on, presence);
}

static void add_readouts(const trajectory *of, readouts *list) {
    const double *state = sim_state(of->sim);
    readouts_add(list, 0, "x", 0, state[0], 3, " m");
    readouts_add(list, LAB_READOUT_BESIDE, "ẋ", 0, state[1], 2, " m/s");
    pendulum_add_readouts(of, list);
}

static lab_mode mode(const experiment *of) {
    static const lab_pair hints[] = {{"Left Right", "nudge"}, {"Up Down d u", "next start"}, {"drag", "pose"}, {0}};
    static const lab_pair touches[] = {{"drag", "pose"}, {0}};
    bool off_track = fabs(sim_state(of->trial.main.sim)[0]) > scene_number(of->scene, KEY_CART_TRACK);
    return (lab_mode){.hints = hints,
                      .touches = touches,
                      .name = of->held ? "Posing" : NULL,
                      .warning = off_track ? "The cart has left the track." : pendulum_warning(of)};
}

/* The camera stays where it is through the restart. */
static void drop(experiment *of, const stage *on) {
    double camera = travel_of(&of->trial.main)->camera;
    pose_drop(of, on);
    travel_of(&of->trial.main)->camera = camera;
}

static void choose_start(void *owner, const action *row) {
    experiment *of = owner;
    int degrees = row->argument;
    double x = degrees == 30 ? -1.5 : 0;
    const key_value start[] = {
        {KEY_CART_X, x}, {KEY_CART_V, 0}, {KEY_CHAIN_ANGLE, degrees * DEGREE}, {KEY_CHAIN_RATE, 0}};
    if (experiment_change(of, CHANGE_QUIETLY, start, COUNT_OF(start)) == PND_OK)
        notice_set(&of->notice, LAB_INFO, "Next start: x = %g m, %d°. %s restarts.", x, degrees,
                   of->finger ? "Reset" : "Enter or r");
}

static const action ACTIONS[] = {
    PENDULUM_ACTIONS,
    {LAB_KEY_UP, "Up", "Next start", "160°", "Next start: x = 0, 160 degrees", choose_start, .argument = 160},
    {LAB_KEY_DOWN, "Down", "Next start", "30°", "Next start: x = -1.5, 30 degrees", choose_start, .argument = 30},
    {'d', "d", "Next start", "Hanging", "Next start: x = 0, hanging", choose_start, .argument = 0},
    {'u', "u", "Next start", "Upright", "Next start: x = 0, upright", choose_start, .argument = 180},
    {0},
};

const lab_system cart_in_lab = {
    .schema = &cart_schema,
    .plot_x = "cart_x",
    .plot_y = "angle1",
    .gestures = (const lab_pair[]){{"Drag a bob", "Pose the chain; it starts from there at rest"},
                                   {"Drag the cart", "Start from another place"},
                                   {0}},
    .actions = ACTIONS,
    .trajectory_own_size = sizeof(cart_travel),
    PENDULUM_CALLS,
    .at_sample = at_sample,
    .add_readouts = add_readouts,
    .frame = frame,
    .draw_behind = draw_behind,
    .draw_body = draw_body,
    .mode = mode,
    .drop = drop,
};
