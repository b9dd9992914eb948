/* A scene's equations, written out. */
#include "api/call.h"
#include "system/system.h"

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)options, (void)context;
    const system_info *system = system_of(call->scene);
    if (!system->write_equations)
        return FAIL(error, PND_UNSUPPORTED, "a %s has no Lagrangian to write out; a chain, a cart and a mechanism do",
                    system->schema->name);
    for (int latex = 0; latex < 2; latex++) {
        text written = {0};
        pnd_status status = system->write_equations(call->scene, latex, &written, error);
        result_take_text(call->result, latex ? "latex" : "text", &written);
        TRY(status);
    }
    return PND_OK;
}

pnd_status pnd_equations(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"equations", "", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
