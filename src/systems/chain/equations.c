/* A chain's equations, by writing it as a mechanism with a name for each value. Terms that are zero are left out. */
#include "systems/chain/system.h"

#include "scene/formats.h"

#include <stdlib.h>

#define MOST_LINKS 12

static void write_base(const chain_model *chain, text *to) {
    text_printf(to, "[body.joint0]\nx = %s\ny = %s\n",
                chain->cart           ? "x"
                : chain->drive_x != 0 ? "X*cos(ω*t)"
                                      : "0",
                chain->drive_y != 0 ? "Y*cos(ω*t)" : "0");
    if (chain->cart)
        text_printf(to, "mass = M\n[friction]\nx = %s\n", chain->cart_friction != 0 ? "f" : "0");
}

static void write_link(const chain_model *chain, int n, bool forced, text *to) {
    const chain_link *link = &chain->link[n - 1];
    const char *com = link->com == link->length ? "l" : "d";
    text_printf(to, "[body.joint%d]\nx = joint%d.x + l%d*sin(θ%d)\ny = joint%d.y - l%d*cos(θ%d)\n", n, n - 1, n, n,
                n - 1, n, n);
    text_printf(to, "[body.link%d]\nmass = m%d\n", n, n);
    text_printf(to, "x = joint%d.x + %s%d*sin(θ%d)\ny = joint%d.y - %s%d*cos(θ%d)\n", n - 1, com, n, n, n - 1, com, n,
                n);
    /* A joint's torque acts on its own link, and back on the one before. */
    text_printf(to, "[force]\nθ%d = 0%s%s%s", n, n == 1 && chain->drive_torque != 0 ? " + τ*cos(ω*t)" : "",
                forced && chain->joint == n ? " + u" : "", forced && chain->joint == n + 1 ? " - u" : "");
    text_append(to, "\n");
}

static void write_losses(const chain_model *chain, text *to) {
    text_printf(to, "dissipation = %s", chain->cart_damping != 0 ? "b/2*x'^2" : "0");
    for (int n = 1; n <= chain->links; n++) {
        const chain_link *link = &chain->link[n - 1];
        if (link->damping != 0)
            text_printf(to, n > 1 ? " + b%d/2*(θ%d' - θ%d')^2" : " + b%d/2*θ%d'^2", n, n, n - 1);
        if (link->friction != 0)
            text_printf(to, n > 1 ? " + f%d*abs(θ%d' - θ%d')" : " + f%d*abs(θ%d')", n, n, n - 1);
        if (link->drag != 0)
            text_printf(to, " + c%d/2*(link%d.x'^2 + link%d.y'^2)", n, n, n);
        if (link->quadratic_drag != 0)
            text_printf(to, " + k%d/3*hypot(link%d.x', link%d.y')^3", n, n, n);
    }
}

static void write_mechanism(const chain_model *chain, bool forced, text *to) {
    text_printf(to, "[world]\nsystem = mechanism\n[mechanism]\ncoordinates = %sθ1", chain->cart ? "x, " : "");
    for (int n = 2; n <= chain->links; n++)
        text_printf(to, ", θ%d", n);
    text_append(to, "\nkinetic = 0");
    for (int n = 1; n <= chain->links; n++)
        if (chain->link[n - 1].inertia != 0)
            text_printf(to, " + I%d/2*θ%d'^2", n, n);
    text_append(to, "\n");
    write_losses(chain, to);
    text_append(to, "\n[param]\nM = 1\nb = 1\nf = 1\nτ = 1\nX = 1\nY = 1\nω = 1\n");
    for (const char *symbol = "Ibfckmld"; *symbol; symbol++)
        for (int n = 1; n <= chain->links; n++)
            text_printf(to, "%c%d = 1\n", *symbol, n);
    if (forced && chain->joint == 0)
        text_append(to, "[force]\nx = u\n");
    write_base(chain, to);
    for (int n = 1; n <= chain->links; n++)
        write_link(chain, n, forced, to);
}

pnd_status chain_write_equations(const pnd_scene *scene, bool latex, text *out, pnd_error *error) {
    if (scene_int(scene, KEY_CHAIN_LINKS) > MOST_LINKS)
        return FAIL(error, PND_TOO_LARGE, "the equations of more than %d links would fill pages; lower chain.links",
                    MOST_LINKS);
    chain_model *chain;
    TRY(chain_model_create(scene, &(model_options){0}, &chain, error));
    text file = {0};
    write_mechanism(chain, chain->cart || scene_int(scene, KEY_CONTROL_LAW) != LAW_NONE, &file);
    free(chain);
    pnd_scene *mechanism = NULL;
    pnd_status status = file.failed ? FAIL_NO_MEMORY(error) : scene_read(file.data, "the chain", &mechanism, error);
    text_append(out, latex ? "Link $n$ has the angle $\\theta_n$ from hanging, the mass $m_n$ and the length $l_n$.\n"
                           : "Link n has the angle θn from hanging, the mass mn and the length ln.\n");
    if (status == PND_OK)
        status = system_of(mechanism)->write_equations(mechanism, latex, out, error);
    pnd_scene_free(mechanism);
    text_free(&file);
    return status;
}
