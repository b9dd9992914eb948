#include "support/check.h"

#include "draw/metrics.h"
#include "numeric/elementary.h"
#include "picture/picture.h"

#include <stdlib.h>

enum { SIDE = 200 };
static const colour BLACK = 0x000000FF, WHITE = 0xFFFFFFFF;
static uint8_t pixels[SIDE][SIDE][4];
static shapes list;

static void paint(double scale) {
    pnd_error error;
    assert_ok(picture_paint(&list, &(picture_canvas){**pixels, SIDE, SIDE, scale, .order = PIXELS_RGBA}, &error));
}

/* The area that is lit red, in pixels. Empties the list. */
static double lit_area(double scale) {
    paint(scale);
    shapes_clear(&list, BLACK);
    double sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sum += pixels[y][x][0] / 255.0;
    return sum;
}

TEST(shapes_cover_their_true_areas) {
    shapes_clear(&list, BLACK);
    shapes_line(&list, (point){10, 10}, (point){40, 50}, 6, WHITE, 0);
    assert_near(lit_area(2), 4 * (300 + 9 * PI), 6);
    shapes_line(&list, (point){10, 10}, (point){40, 50}, 6, WHITE, SHAPE_FLAT_ENDS);
    assert_near(lit_area(2), 4 * 300, 10);
    shapes_line(&list, (point){10, 10}, (point){130, 170}, 0.25F, WHITE, 0);
    assert_near(lit_area(1), 50, 1);
    shapes_dots(&list, 20, WHITE, 0);
    shapes_point(&list, (point){50.3F, 60.7F});
    assert_near(lit_area(1), 100 * PI, 2);
    shapes_disc(&list, (point){100, 100}, 50, 10, WHITE, 0);
    assert_near(lit_area(1), 900 * PI, 15);
    shapes_clip(&list, (box){20, 30, 10, 5});
    shapes_line(&list, (point){-1e9F, 32}, (point){1e9F, 32}, 50, WHITE, 0);
    shapes_box(&list, (box){0, 0, 100, 100}, 0, 0, WHITE, 0);
    shapes_clip(&list, (box){0});
    shapes_box(&list, (box){70, 70, 2, 3}, 0, 0, WHITE, 0);
    shapes_line(&list, (point){NAN, 0}, (point){5, INFINITY}, 3, WHITE, 0);
    shapes_disc(&list, (point){NAN, 0}, 5, 0, WHITE, 0);
    assert_near(lit_area(2), 4 * 56, 0);
}

TEST(translucent_runs_meet_without_a_bead) {
    shapes_clear(&list, BLACK);
    for (int i = 0; i < 20; i++) {
        shapes_path(&list, 9, 0xFFFFFF80, SHAPE_FLAT_ENDS);
        for (int k = 0; k <= 4; k++)
            shapes_point(&list, (point){10 + 1.75F * (float)(4 * i + k), 50});
    }
    paint(1);
    for (int x = 11; x < 149; x++)
        assert_between(pixels[50][x][0], 127, 129);
}

TEST(faint_additive_lines_add_up_to_their_colour) {
    shapes_clear(&list, BLACK);
    for (int i = 0; i < 200; i++)
        shapes_line(&list, (point){0, 50}, (point){100, 50}, 4, 0xFF401001, SHAPE_ADDITIVE);
    paint(1);
    assert_near(pixels[50][50][0], 200, 3);
    assert_near(pixels[50][50][1], 50, 3);
    assert_near(pixels[50][50][2], 12.5, 3);
}

TEST(bands_make_up_the_whole_picture) {
    static const uint8_t image[] = {255, 0, 0, 255, 0, 0, 255, 255};
    shapes_clear(&list, 0x102030FF);
    shapes_image(&list, (box){0, 0, 100, 20}, (shape_image){image, 2, 1});
    shapes_line(&list, (point){3, 30}, (point){97, 91}, 3, 0x80FF40C0, 0);
    shapes_text(&list, (point){50, 50}, 14, WHITE, SHAPE_CENTRED | SHAPE_UPWARD | SHAPE_BOLD, "angle (°)");
    paint(2);
    assert_memory_equal(pixels[5][99], image, 4);
    assert_memory_equal(pixels[5][100], image + 4, 4);
    static uint8_t band[25][SIDE][4];
    for (int top = 0; top < SIDE; top += 25) {
        pnd_error error;
        assert_ok(
            picture_paint(&list, &(picture_canvas){**band, SIDE, 25, 2, .top = top, .order = PIXELS_RGBA}, &error));
        assert_memory_equal(band, pixels[top], sizeof band);
    }
}

TEST(text_fits_the_room_that_layouts_give_it) {
    const char *const samples[] = {"−1.25e−13", "energy + 19.62 (J)", "Maximum WOW", "3π/4 180°", "chain.length.1 (m)"};
    for (int i = 0; i < COUNT_OF(samples); i++) {
        shapes_clear(&list, BLACK);
        shapes_text(&list, (point){190, 100}, 16, WHITE, SHAPE_RIGHT, "%s", samples[i]);
        paint(1);
        int left = SIDE, right = 0;
        for (int at = 0; at < SIDE * SIDE; at++)
            if (pixels[at / SIDE][at % SIDE][0] > 60)
                left = at % SIDE < left ? at % SIDE : left, right = at % SIDE > right ? at % SIDE : right;
        assert_between(right, 185, 190);
        assert_between((190 - left) / metrics_width(metrics_of_font(16), samples[i]), 0.85, 1.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_their_true_areas),
        cmocka_unit_test(translucent_runs_meet_without_a_bead),
        cmocka_unit_test(faint_additive_lines_add_up_to_their_colour),
        cmocka_unit_test(bands_make_up_the_whole_picture),
        cmocka_unit_test(text_fits_the_room_that_layouts_give_it),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    shapes_free(&list);
    return failed;
}
