/* The controller that `view` writes when the named file does not exist. */
#include "io/output.h"
#include "livecode/helper.h"
#include "livecode/livecode.h"

#include <errno.h>
#include <sys/stat.h>

/* examples/controllers/swingup.c */
static const unsigned char swing_up[] = {
#include "swingup.inc"
    0};

static const char preface[] = "// Edit and save this file while Pendula runs: the new law takes over at once.\n"
                              "// It is the body of  double control(State state, Sys sys, double u, double t),\n"
                              "// and is called every sys.dt seconds. Set u; math.h and printf are at hand.\n"
                              "//\n"
                              "//   state.x, state.dx               the cart (m, m/s)\n"
                              "//   state.a, state.da               link 1 (rad, rad/s); 0 hangs, PI is upright\n"
                              "//   state.angle[i], state.rate[i]   every link, from 0 to sys.links - 1\n"
                              "//   sys.l, sys.m                    the length and mass of link 1\n"
                              "//   sys.M, sys.d                    the mass and damping of the cart\n"
                              "//   u, t                            the last output, and the time (s)\n"
                              "//   g                               gravity, which is negative\n"
                              "\n";

static void write_law(const pnd_scene *scene, text *out) {
    controller_facts facts = controller_facts_of(scene);
    int joint = facts.joint;
    if (joint < 0) {
        text_append(out, "// `pendula lqr` gives gains that hold the goal.\nu = 0;\n");
        return;
    }
    if (joint == 0 && facts.links == 1) {
        text_append(out, (const char *)swing_up);
        return;
    }
    if (joint == 0) {
        text_append(out, "// A spring and a damper hold the cart near x = 0, which slowly calms the links.\n"
                         "// u is the force on the cart (N). `pendula lqr` gives gains that balance them.\n"
                         "u = -sys.M * (4 * state.x + 4 * state.dx);\n");
        return;
    }
    text_printf(out,
                "// A brake at joint %d, which takes energy out of the swing. Flip the sign to pump it in.\n"
                "// u is the torque (N m). `pendula lqr` gives gains that balance the links.\n",
                joint);
    if (joint == 1)
        text_append(out, "double turning = state.rate[0];\n");
    else
        text_printf(out, "double turning = state.rate[%d] - state.rate[%d];\n", joint - 1, joint - 2);
    text_append(out, "u = -0.5 * sys.m * sys.l * sys.l * tanh(turning);\n");
}

pnd_status livecode_write_starter(const pnd_scene *scene, bool *written, pnd_error *error) {
    const char *path;
    struct stat about;
    *written = false;
    TRY(helper_law_path(scene, &path, error));
    if (lstat(path, &about) == 0 || errno != ENOENT)
        return PND_OK;
    text out = {0};
    text_append(&out, preface);
    write_law(scene, &out);
    pnd_status status = out.failed ? FAIL_NO_MEMORY(error) : output_save(path, out.data, out.size, error);
    text_free(&out);
    *written = status == PND_OK;
    return status;
}
