# What the fit's panel needs beyond the core: the public call, its result and its figure.
set(sources api/call.c api/fit.c api/result.c api/scene.c figures/figure.c figures/fit.c)
list(TRANSFORM sources PREPEND ${root}/src/)
target_sources(pendula.wasm PRIVATE ${sources} fit.c fit_request.c fit_view.c)

set(names pnd_result_kind pnd_result_count pnd_result_item pnd_result_name pnd_result_text pnd_result_number
    pnd_result_numbers pnd_result_free result_create result_failed result_add_record result_add_list result_add_number
    result_add_vector)
list(TRANSFORM names PREPEND "LINKER:--export=")
target_link_options(pendula.wasm PRIVATE ${names})
