/* Random events must cause no crash, NaN or stall, and long use must not grow memory. */
#include "drive.h"

#include "lab/systems/ball/editor.h"
#include "numeric/random.h"
#include "scene/formats.h"

#include <malloc.h>

#define EVENTS 1000000
#define MOST_LOOKS 40 /* at the clock, in one tick */

typedef struct {
    lab *lab;
    random_stream random;
    lab_viewport view;
    double now;
    long looks;
} monkey;

/* Each look takes so long that a tick does only a little work, which keeps a million events quick. */
static double hasty_clock(void *context) {
    monkey *ape = context;
    ape->looks++;
    return ape->now += 0.01;
}

static int below(monkey *ape, int count) {
    return (int)(random_bits(&ape->random) % (uint64_t)count);
}

static float around(monkey *ape, float extent) {
    static const float odd[] = {NAN, INFINITY, -1e30F, 0};
    return below(ape, 200) ? (float)random_between(&ape->random, -0.1, 1.1) * extent : odd[below(ape, COUNT_OF(odd))];
}

static void check_words(const char *words) {
    if (strstr(words, "nan") || strstr(words, "(null)"))
        fail_msg("the lab says '%s'", words);
}

static void check_picture(monkey *ape) {
    const shapes *list = lab_draw(ape->lab, &ape->view);
    require(!list->failed && list->count > 0);
    for (const shape *item = list->items; item < list->items + list->count; item++)
        if (!isfinite(item->size + item->outline + item->area.x + item->area.y + item->area.width + item->area.height))
            fail_msg("shape %d of %u, of kind %u and colour %08X, is not finite", (int)(item - list->items),
                     list->count, item->kind, item->colour);
    for (uint32_t i = 0; i < list->point_count; i++)
        require(isfinite(list->points[i].x + list->points[i].y));
}

static void check_lists(monkey *ape) {
    int count = 0;
    const lab_readout *pairs = lab_readouts(ape->lab, &count);
    for (int i = 0; i < count; i++)
        check_words(pairs[i].text);
    check_words(lab_state(ape->lab)->notice);
    lab_help(ape->lab, &count);
    require(count <= LAB_MOST_PAIRS);
    const lab_setting *rows = lab_settings(ape->lab, &count);
    require(count <= MAX_SETTINGS);
    for (int i = 0; i < count; i++) {
        check_words(rows[i].text);
        require(rows[i].position >= 0 && rows[i].position <= 1);
    }
}

static void change_a_setting(monkey *ape) {
    static const char *const typed[] = {"0",     "1",    "-1", "3",   "0,5", "1e-9", "1e6", "1e300",
                                        "90deg", "1, 2", "",   "NaN", "inf", "auto", "\xff"};
    int count = 0;
    const lab_setting *rows = lab_settings(ape->lab, &count);
    int row = below(ape, count);
    /* Huge ensembles and chains are slow without being any more revealing. */
    bool sized = strcmp(rows[row].key, "ensemble.count") == 0 || strcmp(rows[row].key, "chain.links") == 0;
    int way = below(ape, sized ? 2 : 6);
    if (way == 0)
        lab_setting_step(ape->lab, row, below(ape, 5) - 2, NULL);
    else if (way == 2)
        lab_setting_type(ape->lab, row, typed[below(ape, COUNT_OF(typed))], NULL);
    else if (rows[row].kind == LAB_CHOICE)
        lab_setting_choose(ape->lab, row, below(ape, rows[row].choice_count), NULL);
    else
        lab_setting_slide(ape->lab, row, sized ? (float)random_between(&ape->random, 0, 0.35) : around(ape, 1), NULL);
}

static void resize(monkey *ape) {
    static const lab_viewport views[] = {{320, 200, 1, 0, 0},         {150, 260, 2, 9, 0},       {0, 0, 0, 0, 0},
                                         {160, 80, 1, 0, LAB_COARSE}, {40, 4, 1, 0, LAB_COARSE}, {3000, 2, 1, 0, 0}};
    ape->view = views[below(ape, COUNT_OF(views))];
}

static void send_event(monkey *ape) {
    static const unsigned named[] = {LAB_KEY_ENTER, LAB_KEY_BACKSPACE, LAB_KEY_ESCAPE, LAB_KEY_LEFT,
                                     LAB_KEY_RIGHT, LAB_KEY_UP,        LAB_KEY_DOWN,   0,
                                     0x2603};
    lab *self = ape->lab;
    int roll = below(ape, 1000), kind = below(ape, 60) ? below(ape, 13) / 4 : LAB_POINTER_CANCEL,
        button = below(ape, 8);
    float x = around(ape, ape->view.width), y = around(ape, ape->view.height);
    if (roll < 900) {
        lab_pointer(self, (lab_pointer_kind)kind, (lab_button)(button < 3 ? button : 0), x, y);
    } else if (roll < 950) {
        lab_key(self, button ? ' ' + (unsigned)below(ape, 95) : named[below(ape, COUNT_OF(named))]);
    } else if (roll < 955) {
        int count = 0;
        const lab_action *offered = lab_actions(self, &count);
        lab_act(self, button ? offered[below(ape, count)].id : (unsigned)below(ape, 200));
    } else if (roll < 965) {
        lab_wheel(self, around(ape, 4) - 2, x, y);
        lab_take_request(self);
    } else if (roll < 975) {
        change_a_setting(ape);
    } else if (roll < 977) {
        check_lists(ape);
    } else if (roll < 980) {
        check_picture(ape);
    } else if (roll < 982) {
        resize(ape);
    } else {
        ape->looks = 0;
        lab_tick(self, around(ape, button ? 0.05F : 2));
        require(ape->looks <= MOST_LOOKS && isfinite(lab_time(self)));
    }
}

TEST(random_events_cause_no_crash_nan_or_stall) {
    pnd_error error;
    const char *asked = getenv("PENDULA_MONKEY_EVENTS");
    long events = asked ? strtol(asked, NULL, 10) : EVENTS;
    monkey ape = {.random = {2024}, .view = SCREEN};
    ape.lab = open_with(DOUBLE, &(lab_host){&ape, hasty_clock, 1, NULL});
    for (int visit = 0; events > 0; visit++) {
        assert_ok(lab_open_builtin(ape.lab, visit % builtin_scene_count(), &error));
        /* Designing a law, running an ensemble or compiling a mechanism costs a hundred times what the rest does, so
         * those visits are short. */
        const pnd_scene *scene = lab_scene(ape.lab);
        bool costly = scene_int(scene, KEY_CONTROL_LAW) != LAW_NONE || scene_int(scene, KEY_ENSEMBLE_COUNT) > 1 ||
                      lab_is_written(ape.lab);
        for (int left = costly ? 300 : 3000; left > 0; left--, events--)
            send_event(&ape);
    }
    lab_free(ape.lab);
}

/* Random presses seldom land on a handle, so this one aims at a vertex, a wall's middle, an obstacle or its corner. */
static point some_handle(monkey *ape) {
    const room_editor *editor = ape->lab->experiment.own;
    const room_layout *layout = &editor->layout;
    const stage *on = &ape->lab->stage;
    int outline = below(ape, layout_size(layout)), kind = below(ape, 5);
    planar at = layout_bounds(layout, outline).centre;
    if (kind == 0 && editor->selected > 0) {
        framing frame = handle_box(layout, editor->selected, on);
        at = planar_moved(frame.centre, 1, frame.half);
    } else if (kind > 1 && !layout_is_disc(layout, outline)) {
        const plane_outline *of = &layout->outlines.at[outline];
        int edge = below(ape, of->count);
        at = of->edges[edge].start;
        if (kind > 2)
            handle_of_wall(of, edge, on, &at);
    }
    return stage_point(on, at);
}

/* A key may come in the middle of a drag, and the drag may be taken back. */
static void edit_room(monkey *ape) {
    static const char keys[] = "dddnn\r\r\b\b\033zyas";
    int roll = below(ape, 20);
    float span = below(ape, 4) ? 60 : 600;
    point at = below(ape, 3) ? some_handle(ape) : (point){around(ape, 800), around(ape, 600)};
    lab_use_finger(ape->lab, roll % 2);
    lab_pointer(ape->lab, LAB_POINTER_DOWN, roll ? LAB_BUTTON_LEFT : LAB_BUTTON_MIDDLE, at.x, at.y);
    if (below(ape, 4))
        at = (point){at.x + around(ape, span) - span / 2, at.y + around(ape, span) - span / 2};
    lab_pointer(ape->lab, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, at.x, at.y);
    check_picture(ape);
    if (roll > 3)
        lab_pointer(ape->lab, roll > 4 ? LAB_POINTER_UP : LAB_POINTER_CANCEL, LAB_BUTTON_LEFT, at.x, at.y);
    if (roll < 9)
        lab_key(ape->lab, (unsigned)keys[below(ape, COUNT_OF(keys) - 1)]);
    check_picture(ape);
}

TEST(random_edits_leave_a_sound_room_that_its_link_brings_back) {
    static const char *const scenes[] = {"room", "stadium", "sinai", "mushroom", "ellipse"};
    pnd_error error;
    monkey ape = {.random = {7}, .view = SCREEN};
    ape.lab = open_with(ROOM, &(lab_host){&ape, hasty_clock, 1, NULL});
    int curves = 0, polygons = 0, discs = 0, clashes = 0;
    for (int visit = 0; visit < 21; visit++) {
        const char *name = scenes[visit < 20 ? visit % 4 : 4];
        assert_ok(lab_open_builtin(ape.lab, (int)(builtin_scene_find(name) - builtin_scene_at(0)), &error));
        check_picture(&ape);
        for (int left = visit < 20 ? 150 : 25; left > 0; left--) {
            edit_room(&ape);
            lab_tick(ape.lab, 0.02);
            check_words(lab_state(ape.lab)->notice);
            clashes += ((const room_editor *)ape.lab->experiment.own)->clashes;
        }
        pnd_scene *linked = NULL;
        room_layout layout = {0};
        assert_ok(pnd_scene_open(lab_link(ape.lab), &linked, &error));
        assert_false(scene_differs(linked, lab_scene(ape.lab), ROLE_PLANT));
        layout_read(&layout, linked);
        assert_true(layout_is_sound(&layout, NULL));
        curves += !outline_is_straight(layout.outlines.at);
        polygons += layout.outlines.count - 1;
        discs += layout.disc_count;
        layout_free(&layout);
        pnd_scene_free(linked);
    }
    assert_true(curves > 15 && polygons > 3 && discs > 10 && clashes > 50);
    lab_free(ape.lab);
}

/* A sanitizer has its own allocator, and its own count. */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak)); // NOLINT(bugprone-reserved-identifier)

static double bytes_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(__sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                            : heap.uordblks + heap.hblkhd);
}

TEST(an_hour_of_use_does_not_grow_memory) {
    static const char *const scenes[] = {
        DOUBLE " view.trail=stay view.plots=on view.section=on", ROOM " ball.vx=40 view.section=on",
        CART " control.law=lqr control.period=0.05 control.noise=0.001 chain.angle=3rad"};
    const int warming = 20; /* minutes in which the list of shapes reaches its size */
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        double empty = bytes_in_use(), warm = 0;
        lab *self = open_with(scenes[i], &(lab_host){NULL, stopped_clock, 1, NULL});
        for (int minute = 1; minute <= warming + 60; minute++) {
            for (int frame = 0; frame < 240; frame++)
                lab_tick(self, 0.25);
            lab_draw(self, &SCREEN);
            if (minute == warming)
                warm = bytes_in_use() - empty;
        }
        assert_near(lab_time(self), 60 * (warming + 60), 0);
        assert_between(warm, 1e5, 5e6);
        assert_near(bytes_in_use() - empty, warm, 1e4);
        lab_free(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_events_cause_no_crash_nan_or_stall),
        cmocka_unit_test(random_edits_leave_a_sound_room_that_its_link_brings_back),
        cmocka_unit_test(an_hour_of_use_does_not_grow_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
