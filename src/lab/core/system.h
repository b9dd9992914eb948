/* What the lab needs to know of a system. A new one is a descriptor here and a row in lab.c's table. */
#pragma once

#include "lab/core/trajectory.h"
#include "lab/lab.h"

#define NO_PART (-1)

typedef struct lab_system {
    const char *plot_x, *plot_y; /* the columns that plots start with */
    const lab_pair *gestures;    /* for the help; ends with {0} */

    /* Takes up the lab's new scene. `before` is the one it replaces, or NULL for a fresh one. May be NULL. */
    void (*adopt)(lab *self, const pnd_scene *before);
    /* The scene's extent (m). */
    double (*size)(const pnd_scene *scene);
    /* The potential energy (J) at the very bottom, from which the energy bar measures. */
    double (*least_energy)(const lab *self);
    /* Whether a scene that cannot start is still worth showing, so that the user can mend it; if so, it may reword
     * `reason`. May be NULL. */
    bool (*may_wait)(const pnd_scene *scene, pnd_error *reason);
    /* Why time must stand still though the run is sound, or NULL. May be NULL. */
    const char *(*obstacle)(const lab *self);

    /* The point that leaves the trail, and the time (s) until it is worth noting again. */
    planar (*tip)(track *of);
    double (*pace)(track *of);
    /* Called after each piece of the motion, and at each sample. Either may be NULL. */
    void (*after_piece)(track *of);
    void (*at_sample)(track *of);

    framing (*frame)(lab *self);
    void (*draw_behind)(lab *self, const stage *on); /* under the trail and the copies */
    void (*draw_ghosts)(lab *self, const stage *on); /* may be NULL */
    /* As `presence` falls from 1 to 0, the moving parts shrink away among an ensemble's copies. */
    void (*draw_body)(lab *self, const stage *on, double presence);
    void (*add_readouts)(lab *self);
    /* Adds the present mode's hints, and gives its name, or NULL for plain running or pausing. */
    const char *(*add_hints)(lab *self);

    /* The part under the pointer, in the system's own numbering, or NO_PART. */
    int (*pick)(lab *self);
    /* A press on the stage gives whether it takes hold. Then `drag` follows the pointer, until `drop`. */
    bool (*press)(lab *self, lab_button button);
    void (*drag)(lab *self);
    void (*drop)(lab *self);
} lab_system;

extern const lab_system chain_in_lab, cart_in_lab, ball_in_lab;
