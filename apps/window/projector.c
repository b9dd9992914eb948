/* With the sidebar put away, the main readouts stand above the picture, large enough to read across a room. */
#include "window/ui.h"

#include <math.h>

static const float WIDTH_IN_SIZES = 7.5F; /* of a readout */

float projector_text_size(const ui *self) {
    return self->projecting ? rintf(fmaxf(fminf(self->width, self->height) / 34, SMALL_TEXT_SIZE)) : 0;
}

float projector_height(const ui *self) {
    return rintf(3 * projector_text_size(self));
}

void projector_draw(ui *self, box area) {
    int count;
    const lab_readout *readouts = lab_readouts(self->lab, &count);
    float size = projector_text_size(self), width = WIDTH_IN_SIZES * size, x = area.x + MARGIN;
    for (int i = 0; i < count && x + width <= area.x + area.width; i++) {
        if (readouts[i].flags & (LAB_READOUT_BESIDE | LAB_READOUT_PHRASE))
            continue;
        ui_label(self, (point){x, area.y + 0.75F * size}, width, 0.8F * size, self->colours->muted, 0,
                 readouts[i].label);
        ui_label(self, (point){x, area.y + 2 * size}, width, 1.25F * size, self->colours->text, 0, readouts[i].text);
        x += width;
    }
}
