/* What there is to draw of a mechanism: which bodies show, how large, what joins them and which leave trails. */
#include "lab/systems/mechanism/mechanism.h"

#include "numeric/elementary.h"

#include <string.h>

/* A mechanism that is all `kinetic` has no bodies. It shows as a point at its first two coordinates. */
static bool is_abstract(const mechanism_parts *parts) {
    return parts->body_count == 1;
}

double *figure_locate(const trajectory *of, double t, const double *state) {
    const mechanism_parts *parts = parts_of(of);
    double *xyz = figure_of(of)->xyz;
    mechanism_positions(sim_model(of->sim), t, state, xyz);
    if (is_abstract(parts))
        memcpy(xyz + 3, (double[]){state[0], parts->coordinate_count > 1 ? state[2] : 0, 0}, 3 * sizeof *xyz);
    for (int i = 0; i < 3 * of->point_count; i++)
        xyz[i] = isnan(xyz[i]) ? 0 : clamp(xyz[i], -1e30, 1e30);
    return xyz;
}

static void add_joins(trajectory *of, const body_pair *pairs, int count) {
    figure *drawn = figure_of(of);
    for (int i = 0; i < count && of->join_count < MOST_JOINS; i++, of->join_count++) {
        drawn->joins[of->join_count][0] = pairs[i].from;
        drawn->joins[of->join_count][1] = pairs[i].to;
        drawn->bodies[pairs[i].from].joined = drawn->bodies[pairs[i].to].joined = true;
    }
}

/* A body is fixed if it stays put in a pose and at a time that are a little different in every way. */
static void find_fixed(trajectory *of) {
    double here[3 * MOST_POINTS], *state = trajectory_copy_state(of), now = sim_time(of->sim);
    memcpy(here, figure_locate(of, now, state), (size_t)of->point_count * 3 * sizeof *here);
    for (int i = 0; i < sim_state_size(of->sim); i += 2)
        state[i] += 1e-3 * sqrt(i + 2);
    const double *there = figure_locate(of, now + 1e-3, state);
    for (int i = 0; i < of->point_count; i++)
        figure_of(of)->bodies[i].fixed = spatial_distance(spatial_at(here, i), spatial_at(there, i)) == 0;
}

/* Those that draw.trails names; or else the last that has mass, or the last that moves. */
static void choose_trails(trajectory *of) {
    const mechanism_parts *parts = parts_of(of);
    const body_look *bodies = figure_of(of)->bodies;
    of->traced_count = 0;
    for (int i = 0; i < parts->trail_count && i < MOST_TRAILS; i++)
        of->traced[of->traced_count++] = parts->trails[i];
    for (int massive = 1; massive >= 0; massive--)
        for (int i = of->point_count - 1; i > 0 && of->traced_count == 0; i--)
            if (!bodies[i].fixed && (bodies[i].weight > 0 || !massive))
                of->traced[of->traced_count++] = i;
    if (of->traced_count == 0)
        of->traced[of->traced_count++] = of->point_count - 1;
}

void figure_lay_out(trajectory *of) {
    const mechanism_parts *parts = parts_of(of);
    figure *drawn = figure_of(of);
    of->point_count = is_abstract(parts) ? 2 : parts->body_count;
    of->joins = (const int(*)[2])drawn->joins;
    of->join_count = 0;
    memset(drawn->bodies, 0, sizeof drawn->bodies);
    add_joins(of, parts->rods, parts->rod_count);
    drawn->rod_count = of->join_count;
    add_joins(of, parts->springs, parts->spring_count);
    drawn->first_wheel = of->join_count;
    add_joins(of, parts->wheels, parts->wheel_count);
    find_fixed(of);

    double heaviest = 0;
    for (int i = 0; i < parts->body_count; i++)
        heaviest = fmax(heaviest, mechanism_mass(sim_model(of->sim), i));
    for (int i = 0; i < parts->body_count && heaviest > 0; i++)
        drawn->bodies[i].weight = fmax(mechanism_mass(sim_model(of->sim), i), 0) / heaviest;
    int traced[MOST_TRAILS], traced_count = of->traced_count;
    memcpy(traced, of->traced, sizeof traced);
    choose_trails(of);
    if (traced_count != of->traced_count || memcmp(traced, of->traced, sizeof traced) != 0)
        trajectory_clear_trails(of);
    if (heaviest == 0)
        drawn->bodies[of->traced[0]].weight = 1;
    for (int i = 0; i < of->point_count; i++) {
        body_look *body = &drawn->bodies[i];
        body->shown = body->weight > 0 || body->joined || (body->fixed && (i > 0 || is_abstract(parts)));
    }
    for (int i = 0; i < of->traced_count; i++)
        drawn->bodies[of->traced[i]].shown = true;
    if (of->size == 0) /* until extent_foresee knows better */
        of->size = 1;
}

double figure_radius(const trajectory *of, int body) {
    const body_look *look = &figure_of(of)->bodies[body];
    if (look->weight == 0)
        return of->size * (look->fixed && !look->joined ? 0.045 : 0.012);
    int heavy = 0;
    for (int i = 0; i < of->point_count; i++)
        heavy += figure_of(of)->bodies[i].weight > 0;
    return of->size * fmax(0.06 * cbrt(look->weight), 0.02) * fmin(sqrt(3.0 / heavy), 1);
}

spatial figure_rim(const trajectory *of, const double *xyz, int join, double angle) {
    const figure *drawn = figure_of(of);
    int hub = drawn->joins[join][0], rim = drawn->joins[join][1];
    spatial centre = spatial_at(xyz, hub), spoke = spatial_minus(spatial_at(xyz, rim), centre), axle = {0, 0, 1};
    for (int i = 0; i < drawn->rod_count && parts_of(of)->leaves_plane; i++)
        for (int end = 0; end < 2; end++)
            if (drawn->joins[i][end] == hub && drawn->joins[i][1 - end] != rim)
                axle = spatial_minus(spatial_at(xyz, drawn->joins[i][1 - end]), centre);
    spatial across = spatial_cross(axle, spoke);
    double sine, cosine, stretch = sqrt(spatial_dot(spoke, spoke) / fmax(spatial_dot(across, across), 1e-200));
    own_sincos(angle, &sine, &cosine);
    return spatial_moved(spatial_moved(centre, cosine, spoke), sine * stretch, across);
}

/* Bodies with mass run through the colour scheme, and so do marks, such as magnets. */
colour figure_colour(const trajectory *of, const stage *on, int body) {
    const body_look *bodies = figure_of(of)->bodies;
    bool massive = bodies[body].weight > 0;
    int place = 0, count = 0;
    for (int i = 1; i < of->point_count; i++) {
        bool alike = massive ? bodies[i].weight > 0 : is_mark(&bodies[i]);
        place += alike && i < body;
        count += alike;
    }
    if (!massive)
        return body == 0 ? on->theme->muted : theme_series(on->theme, place);
    return stage_colour(on, count == 1 ? 0.8 : 0.35 + 0.5 * place / (count - 1));
}

colour figure_mark_near(const trajectory *of, const stage *on, const double *state) {
    const double *xyz = figure_locate(of, 0, state);
    double nearest = INFINITY;
    colour ink = 0;
    for (int i = 1; i < of->point_count; i++) {
        double gap = spatial_distance(spatial_at(xyz, i), spatial_at(xyz, of->traced[0]));
        if (is_mark(&figure_of(of)->bodies[i]) && gap < nearest) {
            nearest = gap;
            ink = figure_colour(of, on, i);
        }
    }
    return ink;
}
