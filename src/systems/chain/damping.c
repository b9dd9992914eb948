/* Solves (M + h·D)·y = M·q'' for the implicit method, as articulated bodies (Featherstone 2008, ch. 7). h·damping adds
 * to a joint's inertia, and h·drag to a link's mass. A link's accelerations are its angular one and then its joint's.
 */
#include "systems/chain/system.h"

#include "numeric/matrix.h"

#include <math.h>

typedef struct {
    double force[2];    /* N: mass times the acceleration of the centre that q'' gives */
    double mass;        /* kg, with h·drag */
    double coupling[3]; /* U / D */
    double turn;        /* its joint's acceleration if the link before had none */
} link_work;
_Static_assert(sizeof(link_work) <= DAMPING_WORK * sizeof(double), "DAMPING_WORK is too small");

/* All that lies beyond a joint needs the torque and force inertia·acceleration - load. */
typedef struct {
    double inertia[3][3], load[3];
} articulated_body;

/* Coordinate i is a link, or for i = links the cart. */
static bool is_stuck(const chain_model *chain, const double *augmented, int i) {
    return chain_dry_friction(chain, i) != 0 && augmented[auxiliary_index(chain->size) + 2 * chain->links + i] == 0;
}

/* Refers a body to a point from which its own lies where a unit of turning moves it by `arm`. */
static void move_inward(articulated_body *body, double arm_x, double arm_y) {
    double(*inertia)[3] = body->inertia;
    for (int j = 0; j < 3; j++)
        inertia[0][j] += arm_x * inertia[1][j] + arm_y * inertia[2][j];
    for (int j = 0; j < 3; j++)
        inertia[j][0] += arm_x * inertia[j][1] + arm_y * inertia[j][2];
    body->load[0] += arm_x * body->load[1] + arm_y * body->load[2];
}

static void free_joint(articulated_body *body, double inverse_inertia, link_work *work) {
    double along[3] = {body->inertia[0][0], body->inertia[0][1], body->inertia[0][2]};
    work->turn = inverse_inertia * body->load[0];
    for (int j = 0; j < 3; j++) {
        work->coupling[j] = inverse_inertia * along[j];
        vector_add(3, -work->coupling[j], along, body->inertia[j]);
    }
    vector_add(3, -work->turn, along, body->load);
}

/* kg/s: the steepest slope of the drag against the velocity of the centre. */
static double drag_slope(const chain_link *link, double vx, double vy) {
    return link->drag + (link->quadratic_drag != 0 ? 2 * link->quadratic_drag * sqrt(vx * vx + vy * vy) : 0);
}

void chain_damp(const system_model *model, const double *augmented, double h, double *slopes, double *memory) {
    const chain_model *chain = chain_of(model);
    const double *normals = augmented + auxiliary_index(model->size);
    link_work *work = (link_work *)memory;
    double ax = chain->cart ? slopes[1] : 0, ay = 0, vx = chain->cart ? augmented[1] : 0, vy = 0;
    for (int i = 0; i < chain->links; i++) {
        const chain_link *link = &chain->link[i];
        int at = chain_angle_index(chain, i) + 1;
        double nx = normals[2 * i], ny = normals[2 * i + 1], turn = slopes[at], rate = augmented[at];
        work[i].force[0] = link->mass * (ax + link->com * turn * nx);
        work[i].force[1] = link->mass * (ay + link->com * turn * ny);
        work[i].mass = link->mass + h * drag_slope(link, vx + link->com * rate * nx, vy + link->com * rate * ny);
        ax += link->length * turn * nx;
        ay += link->length * turn * ny;
        vx += link->length * rate * nx;
        vy += link->length * rate * ny;
    }

    articulated_body body = {0};
    for (int i = chain->links - 1; i >= 0; i--) {
        const chain_link *link = &chain->link[i];
        double nx = normals[2 * i], ny = normals[2 * i + 1];
        move_inward(&body, (link->length - link->com) * nx, (link->length - link->com) * ny);
        body.inertia[0][0] += link->inertia;
        body.inertia[1][1] += work[i].mass;
        body.inertia[2][2] += work[i].mass;
        body.load[0] += link->inertia * slopes[chain_angle_index(chain, i) + 1];
        vector_add(2, 1, work[i].force, body.load + 1);
        move_inward(&body, link->com * nx, link->com * ny);
        free_joint(&body, is_stuck(chain, augmented, i) ? 0 : 1 / (body.inertia[0][0] + h * link->damping), &work[i]);
    }

    double acceleration[3] = {0};
    if (chain->cart && !is_stuck(chain, augmented, chain->links))
        slopes[1] = acceleration[1] = (chain->cart_mass * slopes[1] + body.load[1]) /
                                      (chain->cart_mass + h * chain->cart_damping + body.inertia[1][1]);
    for (int i = 0; i < chain->links; i++) {
        acceleration[0] += work[i].turn - vector_dot(3, work[i].coupling, acceleration);
        slopes[chain_angle_index(chain, i) + 1] = acceleration[0];
        vector_add(2, chain->link[i].length * acceleration[0], normals + 2 * i, acceleration + 1);
    }
}
