#include "draw/map_look.h"

colour map_failed_colour(colours_id colours) {
    return colours == COLOURS_INK ? 0xD0509AFF : 0x7C8088FF;
}

void map_fill_palette(palette_table *palette, colours_id colours) {
    palette_fill(palette, colours, 0.08, 1);
}

axis map_plot_axis(key_ref key, map_range range, char name[KEY_NAME_SIZE]) {
    const key_info *about = key.id;
    axis_kind kind = about->quantity == QUANTITY_ANGLE ? AXIS_DEGREES
                     : about->form == FORM_INTEGER     ? AXIS_WHOLE
                                                       : AXIS_LINEAR;
    return (axis){key_name(key, name), *about->unit ? about->unit : NULL, range.low, range.high, kind};
}
