#include "analysis/map/sampler.h"
#include "draw/map_look.h"
#include "lab/instruments/explorer.h"
#include "lab/instruments/explorer_work.h"
#include "numeric/elementary.h"
#include "support/check.h"
#include "systems/chain/keys.h"

#include <stdlib.h>

static pnd_error error;
static const box place = {10, 20, 190, 168};

typedef struct {
    explorer *pane;
    pnd_scene *scene;
    shapes list;
    box area; /* of the picture */
    shape_image image;
} rig;

static void look(rig *at) {
    shapes_clear(&at->list, 0);
    explorer_draw(at->pane, THEME_DARK, &at->list);
    require(at->list.image_count == 1);
    at->image = at->list.images[0];
    for (uint32_t i = 0; i < at->list.count; i++)
        if (at->list.items[i].kind == SHAPE_IMAGE)
            at->area = at->list.items[i].area;
}

static rig open_rig(const char *words, int threads) {
    rig made = {.pane = explorer_create(threads), .scene = scene_from("%s", words)};
    require(made.pane);
    assert_ok(explorer_set_scene(made.pane, made.scene, &error));
    explorer_place(made.pane, place, 1);
    look(&made);
    return made;
}

static void close_rig(rig *at) {
    explorer_free(at->pane);
    pnd_scene_free(at->scene);
    shapes_free(&at->list);
}

static int work_until_done(rig *at) {
    int slices = 0;
    for (; explorer_is_busy(at->pane); slices++) {
        require(slices < 10000);
        explorer_work(at->pane);
    }
    look(at);
    return slices;
}

static bool says(const rig *at, const char *words) {
    for (uint32_t i = 0; i < at->list.count; i++)
        if (at->list.items[i].kind == SHAPE_TEXT && strstr(at->list.strings.data + at->list.items[i].first, words))
            return true;
    return false;
}

static colour colour_at(const rig *at, int column, int row) {
    const uint8_t *bytes = at->image.rgba + 4 * ((size_t)row * at->image.width + column);
    return (colour)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static int count_blank(const rig *at) {
    int blank = 0;
    for (int i = 0; i < at->image.width * at->image.height; i++)
        blank += at->image.rgba[4 * i + 3] == 0;
    return blank;
}

static point middle_of(const rig *at, int column, int row) {
    return (point){at->area.x + (float)column + 0.5F, at->area.y + (float)row + 0.5F};
}

static map_point click(rig *at, int column, int row) {
    assert_true(explorer_press(at->pane, middle_of(at, column, row)));
    assert_true(explorer_release(at->pane, middle_of(at, column, row)));
    assert_ok(explorer_apply(at->pane, at->scene, &error));
    return (map_point){scene_item(at->scene, KEY_CHAIN_ANGLE, 0), scene_item(at->scene, KEY_CHAIN_ANGLE, 1)};
}

TEST(the_first_slice_covers_the_pane_and_later_ones_refine_it) {
    rig at = open_rig("double", 2);
    assert_int_equal(count_blank(&at), at.image.width * at.image.height);
    explorer_work(at.pane);
    look(&at);
    assert_int_equal(count_blank(&at), 0);
    assert_true(explorer_is_busy(at.pane) && says(&at, "draft"));
    assert_true(work_until_done(&at) >= 5);
    assert_int_equal(at.image.width, at.image.height);
    assert_true(says(&at, "Start angle 1") && !says(&at, "%"));
    close_rig(&at);
}

TEST(a_clicked_pixel_gives_the_start_that_its_colour_shows) {
    rig at = open_rig("double", 1);
    work_until_done(&at);
    int never = 0, early = 0;
    for (int row = 0; row < at.image.height; row += 7) {
        for (int column = 0; column < at.image.width; column += 7) {
            map_point start = click(&at, column, row);
            assert_near(start.x, (column + 0.5 - at.image.width / 2.0) * TAU / fmin(at.image.width, at.image.height),
                        1e-12);
            map_question asked = map_usual(at.scene, &map_flip).question;
            asked.time = 2;
            map_sampler sampler;
            double time = 0;
            assert_ok(map_sampler_open(&sampler, &asked, NULL, &error));
            assert_ok(map_sample_one(&sampler, start, NULL, &time, &error));
            map_sampler_close(&sampler);
            bool trapped = 2 * cos(start.x) + cos(start.y) > 1;
            if (trapped || isfinite(time))
                assert_int_equal(colour_at(&at, column, row) == MAP_NEVER_COLOUR, trapped);
            never += trapped;
            early += isfinite(time);
        }
    }
    assert_true(never > 10 && early > 10);
    assert_ok(explorer_set_scene(at.pane, at.scene, &error));
    assert_false(explorer_is_busy(at.pane));
    close_rig(&at);
}

TEST(the_picture_does_not_depend_on_the_threads) {
    rig one = open_rig("double", 1), three = open_rig("double", 3);
    work_until_done(&one);
    work_until_done(&three);
    assert_memory_equal(one.image.rgba, three.image.rgba, (size_t)4 * one.image.width * one.image.height);
    close_rig(&one);
    close_rig(&three);
}

TEST(a_drag_moves_the_picture_and_is_no_click) {
    rig at = open_rig("double", 2);
    work_until_done(&at);
    map_point before = click(&at, 20, 30);
    assert_false(explorer_press(at.pane, (point){place.x + 1, place.y + 1}));
    assert_true(explorer_press(at.pane, middle_of(&at, 20, 30)));
    explorer_move(at.pane, middle_of(&at, 26, 31));
    assert_false(explorer_release(at.pane, middle_of(&at, 30, 25)));
    look(&at);
    assert_int_equal(at.image.width * at.image.height - count_blank(&at),
                     (at.image.width - 10) * (at.image.height - 5));
    map_point after = click(&at, 30, 25);
    assert_near(after.x, before.x, 1e-14);
    assert_near(after.y, before.y, 1e-14);
    work_until_done(&at);
    assert_int_equal(count_blank(&at), 0);
    close_rig(&at);
}

TEST(zooming_holds_the_point_keeps_the_old_picture_and_turns_to_full_precision) {
    rig at = open_rig("double", 2);
    explorer_work(at.pane);
    map_point before = click(&at, 5, 6);
    for (int i = 0; i < 10; i++)
        explorer_zoom(at.pane, middle_of(&at, 5, 6), 4);
    look(&at);
    assert_int_equal(count_blank(&at), 0);
    assert_true(says(&at, "full precision"));
    map_point after = click(&at, 5, 6);
    explorer_zoom(at.pane, (point){0, 0}, 2); /* outside the picture, so about the marker */
    assert_near(click(&at, 5, 6).y, after.y, 1e-14);
    assert_near(after.x, before.x, 1e-14);
    assert_between(click(&at, 6, 6).x - after.x, 1e-8, 1e-6);
    work_until_done(&at);
    explorer_zoom(at.pane, (point){0, 0}, INFINITY);
    explorer_zoom(at.pane, (point){0, 0}, NAN);
    assert_true(click(&at, 6, 6).x > click(&at, 5, 6).x);
    explorer_home(at.pane);
    look(&at);
    assert_true(says(&at, "draft · zoom 1.0×"));
    assert_true(click(&at, 5, 6).x == before.x);
    close_rig(&at);
}

TEST(only_a_change_to_the_motion_starts_it_again) {
    rig at = open_rig("chain.links=1", 1);
    work_until_done(&at);
    assert_true(says(&at, "Start rate"));
    assert_ok(pnd_scene_set(at.scene, "view.colours", "ocean", &error));
    assert_ok(explorer_set_scene(at.pane, at.scene, &error));
    explorer_place(at.pane, place, 1);
    assert_false(explorer_is_busy(at.pane));
    assert_ok(pnd_scene_set(at.scene, "chain.damping", "0.1", &error));
    assert_ok(explorer_set_scene(at.pane, at.scene, &error));
    assert_true(explorer_is_busy(at.pane));
    assert_ok(pnd_scene_set(at.scene, "control.law", "lqr", &error));
    assert_fails(explorer_set_scene(at.pane, at.scene, &error), PND_UNSUPPORTED, "no control law");
    close_rig(&at);
}

/* Three shares are out at a time, and come back last first. The picture is moved while the first are out. */
TEST(lent_work_gives_the_same_picture) {
    static explorer_share shares[3];
    static share_sampler sampler;
    static const char *const scenes[] = {"double", "magnets"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        rig own = open_rig(scenes[i], 1), lent = open_rig(scenes[i], 1);
        const box small = {0, 0, 130, 110};
        explorer_place(own.pane, small, 1);
        work_until_done(&own);
        for (int round = 0; explorer_is_busy(lent.pane); round++) {
            int count = 0;
            while (count < COUNT_OF(shares) && explorer_lend(lent.pane, &shares[count]))
                count++;
            require(round < 1000);
            explorer_place(lent.pane, small, 1);
            while (count-- > 0) {
                if (!sampler.scene || sampler.epoch != shares[count].epoch)
                    assert_ok(share_sampler_open(&sampler, scene_clone(lent.scene), &shares[count], &error));
                share_sampler_run(&sampler, &shares[count]);
                explorer_take(lent.pane, &shares[count]);
            }
        }
        look(&lent);
        require(lent.image.width == own.image.width);
        assert_memory_equal(lent.image.rgba, own.image.rgba, (size_t)4 * own.image.width * own.image.height);
        share_sampler_close(&sampler);
        close_rig(&own);
        close_rig(&lent);
    }
}

TEST(a_stiff_scene_gets_a_picture_of_a_shorter_time) {
    rig at = open_rig("double chain.damping=3000", 1);
    for (int slice = 0; slice < 40 && count_blank(&at) > 0; slice++) {
        explorer_work(at.pane);
        look(&at);
    }
    assert_int_equal(count_blank(&at), 0);
    close_rig(&at);
}

TEST(a_pane_with_no_room_or_no_scene_rests) {
    explorer *pane = explorer_create(1);
    pnd_scene *scene = scene_from("double");
    shapes list = {0};
    explorer_place(pane, place, 2);
    explorer_work(pane);
    assert_false(explorer_press(pane, (point){100, 80}));
    assert_ok(explorer_set_scene(pane, scene, &error));
    explorer_place(pane, (box){0, 0, 30, 30}, 1);
    explorer_zoom(pane, (point){5, 5}, 2);
    explorer_pan(pane, 3, 3);
    explorer_draw(pane, THEME_LIGHT, &list);
    assert_false(explorer_is_busy(pane));
    assert_int_equal(list.count, 0);
    pnd_scene_free(scene);
    explorer_free(pane);
}

static int paint_all(raster *picture) {
    int painted = 0;
    for (raster_block block; raster_next(picture, &block); painted++)
        raster_paint(picture, block, 1);
    return painted;
}

TEST(no_pixel_is_sampled_twice_until_the_scale_changes) {
    raster picture = {0};
    raster_frame frame = {0.3, -0.2, 0.01, 0.01, 75, 50};
    require(raster_reframe(&picture, frame));
    assert_int_equal(paint_all(&picture), 75 * 50);
    frame.x += 3 * frame.x_step;
    require(raster_reframe(&picture, frame));
    assert_int_equal(paint_all(&picture), 3 * 50);
    frame.x_step = frame.y_step = 0.011;
    require(raster_reframe(&picture, frame));
    assert_int_equal(paint_all(&picture), 75 * 50);
    assert_int_equal(picture.exact, 75 * 50);
    raster_free(&picture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_slice_covers_the_pane_and_later_ones_refine_it),
        cmocka_unit_test(a_clicked_pixel_gives_the_start_that_its_colour_shows),
        cmocka_unit_test(the_picture_does_not_depend_on_the_threads),
        cmocka_unit_test(a_drag_moves_the_picture_and_is_no_click),
        cmocka_unit_test(zooming_holds_the_point_keeps_the_old_picture_and_turns_to_full_precision),
        cmocka_unit_test(only_a_change_to_the_motion_starts_it_again),
        cmocka_unit_test(lent_work_gives_the_same_picture),
        cmocka_unit_test(a_stiff_scene_gets_a_picture_of_a_shorter_time),
        cmocka_unit_test(a_pane_with_no_room_or_no_scene_rests),
        cmocka_unit_test(no_pixel_is_sampled_twice_until_the_scale_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
