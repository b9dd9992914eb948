/* The controller that `view` writes when the named file does not exist. */
#include "control/starter.h"
#include "io/output.h"
#include "livecode/helper.h"
#include "livecode/livecode.h"

#include <errno.h>
#include <sys/stat.h>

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

pnd_status livecode_write_starter(const pnd_scene *scene, bool *written, pnd_error *error) {
    const char *path;
    struct stat about;
    *written = false;
    TRY(helper_law_path(scene, &path, error));
    if (lstat(path, &about) == 0 || errno != ENOENT)
        return PND_OK;
    text out = {0};
    text_append(&out, preface);
    starter_write(scene, STARTER_IN_C, &out);
    pnd_status status = out.failed ? FAIL_NO_MEMORY(error) : output_save(path, out.data, out.size, error);
    text_free(&out);
    *written = status == PND_OK;
    return status;
}
