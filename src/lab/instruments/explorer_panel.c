#include "lab/instruments/explorer_panel.h"

void explorer_panel_follow(explorer_panel *panel, const experiment *of) {
    bool wanted = experiment_shows(of, KEY_VIEW_EXPLORER) && explorer_suits(of->scene);
    if (wanted && !panel->map)
        panel->map = explorer_create(of->host.threads);
    if (panel->map && (!wanted || explorer_set_scene(panel->map, of->scene, NULL) != PND_OK)) {
        explorer_free(panel->map);
        *panel = (explorer_panel){0};
    }
}

/* A basin has the colour of the mark that it rests by, if the marks tell the basins apart. */
static void colour_basins(explorer *map, const experiment *of, const stage *on) {
    colour inks[THEME_SERIES];
    int count = 0;
    bool marked = of->system->mark_near != NULL;
    for (const double *rest; marked && count < THEME_SERIES && (rest = explorer_rest(map, count)); count++) {
        marked = (inks[count] = of->system->mark_near(&of->trial.main, on, rest)) != 0;
        for (int i = 0; i < count; i++)
            marked &= inks[i] != inks[count];
    }
    for (int i = 0; explorer_rest(map, i); i++)
        explorer_colour_rest(map, i, marked && i < count ? inks[i] : theme_series(on->theme, i));
}

void explorer_panel_draw(explorer_panel *panel, const experiment *of, const stage *on, box area) {
    panel->area = area.width >= 32 && area.height >= 32 ? area : (box){0};
    if (panel->area.width == 0)
        return;
    explorer_set_font(panel->map, on->metrics);
    explorer_place(panel->map, area, on->density);
    while (on->film && of->trial.film && explorer_is_busy(panel->map))
        explorer_work(panel->map);
    colour_basins(panel->map, of, on);
    explorer_draw(panel->map, experiment_theme(of), on->list);
}

static void start_from_marker(const explorer *map, experiment *of) {
    pnd_error cause;
    pnd_scene *edited = experiment_copy_scene(of);
    pnd_status status = edited ? explorer_apply(map, edited, &cause) : PND_NO_MEMORY;
    if (experiment_commit(of, edited, CHANGE_START, status, &cause) == PND_OK)
        of->paused = false;
}

bool explorer_panel_pointer(explorer_panel *panel, experiment *of, lab_pointer_kind kind, lab_button button, point at) {
    if (panel->area.width == 0 || of->held)
        return panel->dragging = false;
    if (!panel->dragging)
        return panel->dragging =
                   kind == LAB_POINTER_DOWN && button == LAB_BUTTON_LEFT && explorer_press(panel->map, at);
    if (kind == LAB_POINTER_MOVE) {
        explorer_move(panel->map, at);
    } else if (kind == LAB_POINTER_LEAVE || kind == LAB_POINTER_CANCEL ||
               (kind == LAB_POINTER_UP && button == LAB_BUTTON_LEFT)) {
        panel->dragging = false;
        if (kind == LAB_POINTER_UP && explorer_release(panel->map, at))
            start_from_marker(panel->map, of);
    }
    return true;
}
