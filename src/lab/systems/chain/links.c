/* Draws a chain: rods, bobs sized by mass, the pivot, and a torque that acts at a joint. */
#include "lab/systems/chain/pendulum.h"
#include "numeric/elementary.h"

double links_bob_radius(const trajectory *of, int link) {
    const chain_model *model = pendulum_model(of);
    double radius = of->size * clamp(0.05 * cbrt(model->link[link].mass), 0.014, 0.12);
    return fmin(radius, 0.42 * model->link[link].length);
}

double links_reach(const trajectory *of) {
    const chain_model *model = pendulum_model(of);
    double joint = 0, reach = 0;
    for (int i = 0; i < model->links; i++) {
        const chain_link *link = &model->link[i];
        reach = fmax(reach, joint + fmax(link->length, fabs(link->com)) + links_bob_radius(of, i));
        joint += link->length;
    }
    return reach;
}

static planar centre_of_mass(const chain_model *model, const double *points, int link) {
    planar joint = planar_at(points, link), end = planar_at(points, link + 1);
    return planar_moved(joint, model->link[link].com / model->link[link].length, planar_minus(end, joint));
}

/* A link with inertia of its own is a bar; any other is a bob on a light rod. A terminal shows a bar by its end. */
static bool is_bar(const chain_link *link) {
    return link->inertia > 0 && link->com < link->length;
}

static colour link_colour(const stage *on, int link, int links) {
    return stage_colour(on, links == 1 ? 0.8 : links <= 3 ? 0.35 + 0.5 * link / (links - 1) : link / (links - 1.0));
}

static void draw_rods(const stage *on, const chain_model *model, const double *points, double presence) {
    colour ink = colour_fade(on->theme->rod, presence);
    float thickness = on->coarse ? 1 : on->pen * (model->links > 8 ? 2 : 3.5F);
    for (int i = 0; i < model->links; i++)
        if (model->link[i].com > model->link[i].length || model->link[i].com < 0)
            stage_line(on, planar_at(points, i), centre_of_mass(model, points, i), thickness, ink, 0);
    shapes_path(on->list, thickness, ink, 0);
    for (int i = 0; i <= model->links; i++)
        shapes_point(on->list, stage_point(on, planar_at(points, i)));
}

static void draw_mass(const trajectory *main, const stage *on, const double *points, int link, double presence) {
    const chain_model *model = pendulum_model(main);
    float radius = (float)(links_bob_radius(main, link) * on->scale);
    colour ink = link_colour(on, link, model->links);
    point joint = stage_point(on, planar_at(points, link)), end = stage_point(on, planar_at(points, link + 1));
    bool bar = is_bar(&model->link[link]);
    if (!bar || on->coarse) {
        float least = !on->coarse ? 1.5F * on->pen : model->links > 8 ? 0.5F : model->links > 3 ? 1.5F : 2.2F;
        stage_bob(on, bar ? end : stage_point(on, centre_of_mass(model, points, link)),
                  fmaxf(radius, least) * (float)presence, ink);
        return;
    }
    float thickness = fmaxf(1.15F * radius, 5 * on->pen) * (float)presence;
    bool plain = thickness < 7 * on->pen;
    shapes_line(on->list, joint, end, thickness, plain ? ink : colour_mix(ink, 0xFF, 0.3), 0);
    if (plain)
        return;
    shapes_line(on->list, joint, end, thickness - 3.5F * on->pen, ink, 0);
    shapes_disc(on->list, joint, 0.18F * thickness, 0, on->theme->background, 0);
}

/* An arc round the joint, anticlockwise for a positive torque, that grows with it. */
static void draw_torque(const trajectory *main, const stage *on, planar joint, double u, double radius, colour ink) {
    const chain_model *model = pendulum_model(main);
    double size = main->size;
    double usual = fmin(scene_number(sim_scene(main->sim), KEY_CONTROL_LIMIT), model->link[0].mass * size * 10) / 2;
    double sweep = 6 * u / (fabs(u) + usual + 1e-9);
    if (fabs(sweep) < 0.15)
        return;
    point before = {0, 0}, at = {0, 0};
    shapes_path(on->list, on->coarse ? 1 : 3 * on->pen, ink, 0);
    for (int i = 0; i <= 24; i++) {
        planar out;
        own_sincos(sweep * (i / 24.0 - 0.5), &out.x, &out.y);
        at = stage_point(on, planar_moved(joint, -radius * size, (planar){-out.x, out.y}));
        shapes_point(on->list, at);
        if (i == (fabs(sweep) > 1.5 ? 21 : 16))
            before = at;
    }
    stage_arrow(on, before, at, ink);
}

double links_disturbance(const trajectory *of) {
    const double blow = 0.3; /* s */
    disturbance by = sim_model(of->sim)->disturbance;
    double since = sim_time(of->sim) - by.time;
    return since < 0 ? 0 : by.force + (since < blow ? by.impulse / blow : 0);
}

void links_draw(const experiment *of, const stage *on, double presence) {
    const trajectory *main = &of->trial.main;
    const chain_model *model = pendulum_model(main);
    const double *points = trajectory_points(main);
    if (presence > 0) {
        draw_rods(on, model, points, presence);
        for (int i = 0; i < model->links; i++)
            draw_mass(main, on, points, i, presence);
    }
    point base = stage_point(on, planar_at(points, 0));
    shapes_disc(on->list, base, on->coarse ? 1.2F : 6 * on->pen, 0, on->theme->rod, 0);
    shapes_disc(on->list, base, 2.6F * on->pen, 0, on->theme->background, SHAPE_DECOR);
    if (model->joint > 0) {
        planar joint = planar_at(points, model->joint - 1);
        draw_torque(main, on, joint, sim_input(main->sim), 0.11, on->theme->good);
        draw_torque(main, on, joint, links_disturbance(main), 0.16, on->theme->warning);
    }

    int link = on->pointer.part - 1;
    if (link >= 0 && link < model->links)
        stage_handle(on, stage_point(on, planar_at(points, link + 1)),
                     (float)(links_bob_radius(main, link) * on->scale));
}

void links_draw_ghost(const trajectory *like, const stage *on, const double *xy, int count, colour ink) {
    shapes_path(on->list, on->coarse ? 1 : 2 * on->pen, ink, 0);
    for (int i = 0; i < count; i++)
        shapes_point(on->list, stage_point(on, planar_at(xy, i)));
    for (int i = 1; i < count && count <= 31; i++)
        stage_ghost_bob(on, stage_point(on, planar_at(xy, i)), (float)(links_bob_radius(like, i - 1) * on->scale), ink);
}
