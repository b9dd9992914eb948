/* The explorer's shares, on their way to a worker and back. */
#include "glue.h"

#include "lab/instruments/explorer_work.h"
#include "scene/formats.h"

/* Each engine has one, which JavaScript copies to another's. */
static explorer_share share;

explorer_share *page_share(void);
size_t page_share_size(void);
pnd_status page_sample_share(const char *scene_text);

explorer_share *EXPORTED(page_share)(void) {
    return &share;
}

size_t EXPORTED(page_share_size)(void) {
    return sizeof share;
}

/* In a worker. */
pnd_status EXPORTED(page_sample_share)(const char *scene_text) {
    static share_sampler sampler;
    if (!sampler.scene || sampler.epoch != share.epoch) {
        pnd_scene *scene;
        TRY(scene_read(scene_text, "the scene", &scene, &page_failure));
        TRY(share_sampler_open(&sampler, scene, &share, &page_failure));
    }
    share_sampler_run(&sampler, &share);
    return PND_OK;
}
