/* Moving the camera: by dragging, by the wheel and by keys. The camera is scene keys that leave the motion alone. */
#include "lab/parts.h"
#include "numeric/elementary.h"

#define TURN_ACROSS 4.0 /* rad, for a drag across the stage's shorter side */
#define ORBITING ((key_ref){KEY_CAMERA_AZIMUTH, KEY_ALL})
#define ZOOMING ((key_ref){KEY_CAMERA_ZOOM, KEY_ALL})

/* To a tenth of a degree, which reads well in a file or a link. */
static double tidy_angle(double angle) {
    return round_to_power(angle / DEGREE, 0.1) * DEGREE;
}

static void look_from(lab *self, double azimuth, double elevation) {
    const key_value values[] = {
        {KEY_CAMERA_AZIMUTH, tidy_angle(wrap_angle(azimuth))},
        {KEY_CAMERA_ELEVATION, clamp(tidy_angle(elevation), KEY_CAMERA_ELEVATION->low, KEY_CAMERA_ELEVATION->high)}};
    experiment_change(&self->experiment, CHANGE_QUIETLY, values, COUNT_OF(values));
}

void orbit_turn(lab *self, double azimuth, double elevation) {
    look_from(self, scene_number(lab_scene(self), KEY_CAMERA_AZIMUTH) + azimuth,
              scene_number(lab_scene(self), KEY_CAMERA_ELEVATION) + elevation);
    work_note(self, ORBITING);
}

void orbit_zoom(lab *self, double factor) {
    double zoom =
        clamp(scene_number(lab_scene(self), KEY_CAMERA_ZOOM) * factor, KEY_CAMERA_ZOOM->low, KEY_CAMERA_ZOOM->high);
    zoom = round_to_power(zoom, power_of_ten_below(zoom) / 1000);
    experiment_change(&self->experiment, CHANGE_QUIETLY, &(key_value){KEY_CAMERA_ZOOM, zoom}, 1);
    work_note(self, ZOOMING);
}

void orbit_home(lab *self) {
    key_value values[] = {{KEY_CAMERA_ZOOM, 0}, {KEY_CAMERA_AZIMUTH, 0}, {KEY_CAMERA_ELEVATION, 0}};
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i].value = scene_number(self->original, values[i].id);
    experiment_change(&self->experiment, CHANGE_QUIETLY, values, experiment_has_depth(&self->experiment) ? 3 : 1);
}

void orbit_press(lab *self) {
    if (self->stage.pointer.present && experiment_has_depth(&self->experiment))
        self->orbit = (orbit){true, false, self->stage.pointer.at, scene_number(lab_scene(self), KEY_CAMERA_AZIMUTH),
                              scene_number(lab_scene(self), KEY_CAMERA_ELEVATION)};
}

void orbit_follow(lab *self, lab_pointer_kind kind) {
    orbit *drag = &self->orbit;
    const stage *on = &self->stage;
    double across = on->pointer.at.x - drag->from.x, down = on->pointer.at.y - drag->from.y;
    double turn = kind == LAB_POINTER_CANCEL ? 0 : TURN_ACROSS / fmaxf(fminf(on->area.width, on->area.height), 1);
    drag->moved |= fabs(across) + fabs(down) > stage_click_slop(on);
    if (drag->moved)
        look_from(self, drag->azimuth - turn * across, drag->elevation + turn * down);
    if (kind == LAB_POINTER_MOVE || kind == LAB_POINTER_DOWN)
        return;
    drag->dragging = false;
    work_note(self, ONE_CHANGE);
}
