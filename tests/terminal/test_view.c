/* The screen as cells, without a terminal: dots in the right places, and any input at any size. */
#include "support/check.h"

#include "numeric/random.h"
#include "scene/formats.h"
#include "terminal/canvas.h"
#include "terminal/view.h"

#include <locale.h>

#define WHITE 0xFFFFFFFF
#define BLACK 0x000000FF

static pnd_error error;

static bool has_dot(const grid *page, int x, int y) {
    static const int bit[4][2] = {{0, 3}, {1, 4}, {2, 5}, {6, 7}}; /* as Unicode numbers them */
    uint32_t code = page->cells[y / 4 * page->columns + x / 2].code;
    return code >= 0x2800 && (code >> bit[y % 4][x % 2] & 1);
}

static grid drawn(shapes *list, int columns, int rows, bool ascii) {
    grid page = {.ascii = ascii};
    require(grid_resize(&page, columns, rows));
    canvas_draw(&page, (region){0, 0, columns, rows}, list);
    shapes_free(list);
    return page;
}

static const char *text_of(const grid *page) {
    static char all[1 << 16];
    int size = 0;
    for (int i = 0; i < page->rows * page->columns; i++) {
        if (page->cells[i].code)
            size += utf8_encode(page->cells[i].code, all + size);
        if ((i + 1) % page->columns == 0)
            all[size++] = '\n';
    }
    all[size] = '\0';
    return all;
}

TEST(a_disc_is_round_and_a_ring_is_hollow) {
    shapes list = {.background = BLACK};
    shapes_disc(&list, (point){20, 20}, 12, 0, WHITE, 0);
    shapes_disc(&list, (point){60, 20}, 12, 1, WHITE, 0);
    shapes_disc(&list, (point){40, 20}, 30, 0, WHITE, SHAPE_DECOR);
    grid page = drawn(&list, 40, 10, false);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 80; x++) {
            double edge = hypot(x % 40 + 0.5 - 20, y + 0.5 - 20) - 12;
            assert_int_equal(has_dot(&page, x, y), x < 40 ? edge < 0 : fabs(edge) < 0.5);
        }
    grid_free(&page);
}

TEST(lines_are_clipped_however_far_they_reach) {
    shapes list = {.background = BLACK};
    shapes_line(&list, (point){-1e9F, 2.5F}, (point){1e9F, 2.5F}, 1, WHITE, 0);
    shapes_line(&list, (point){NAN, 0}, (point){5, INFINITY}, 1, WHITE, 0);
    shapes_disc(&list, (point){1e30F, NAN}, 3, 0, WHITE, 0);
    shapes_text(&list, (point){-1e30F, 1}, 4, WHITE, 0, "far");
    shapes_clip(&list, (box){4, 4, 8, 8});
    shapes_line(&list, (point){0.5F, 0.5F}, (point){15.5F, 15.5F}, 1, WHITE, 0);
    grid page = drawn(&list, 8, 4, false);
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            assert_int_equal(has_dot(&page, x, y), y == 2 || (x == y && x >= 4 && x < 12));
    grid_free(&page);
}

TEST(ascii_follows_the_direction_of_a_line) {
    shapes list = {.background = BLACK};
    shapes_line(&list, (point){1, 0}, (point){1, 11.5F}, 1, WHITE, 0);
    shapes_line(&list, (point){4, 0}, (point){9.5F, 11.5F}, 1, WHITE, 0);
    shapes_line(&list, (point){12, 9}, (point){19, 9}, 1, WHITE, 0);
    shapes_text(&list, (point){20, 2}, 4, WHITE, SHAPE_RIGHT, "ẋ²");
    grid page = drawn(&list, 10, 3, true);
    assert_string_equal(text_of(&page), "| \\   dx^2\n|  \\      \n|   \\ ----\n");
    grid_free(&page);
}

TEST(text_is_cut_and_wrapped_by_its_width) {
    grid page = {0};
    require(grid_resize(&page, 8, 4));
    grid_fill(&page, (region){0, 0, 8, 4}, ' ', (style){0});
    assert_int_equal(grid_write(&page, 0, 0, 8, (style){0}, "振り子\033のゆれ"), 7);
    assert_int_equal(grid_wrap(&page, (region){0, 1, 8, 3}, (style){0}, "one two unbreakable four five"), 4);
    assert_string_equal(text_of(&page), "振り子… \none two \nunbreaka\nble fou…\n");
    grid_free(&page);
}

/* ---- The whole view ---- */

static view open_view(const char *words, int columns, int rows) {
    view made = {0};
    pnd_scene *scene = scene_from("%s", words);
    assert_ok(lab_create(scene, words, NULL, &made.lab, &error));
    pnd_scene_free(scene);
    require(grid_resize(&made.page, columns, rows));
    view_draw(&made);
    return made;
}

static void close_view(view *self) {
    lab_free(self->lab);
    grid_free(&self->page);
}

static void type(view *self, const char *keys) {
    for (; *keys; keys++)
        view_input(self, &(input_event){.kind = INPUT_KEY, .key = (unsigned char)*keys});
    view_draw(self);
}

static void point_at(view *self, lab_pointer_kind kind, int column, int row) {
    view_input(self, &(input_event){.kind = INPUT_POINTER, .pointer = kind, .column = column, .row = row});
    view_draw(self);
}

static int row_with(const view *self, const char *words) {
    const char *all = text_of(&self->page), *found = strstr(all, words);
    assert_contains(all, words);
    int row = 0;
    for (; all < found; all++)
        row += *all == '\n';
    return row;
}

static double gravity_in(const view *self) {
    return scene_number(lab_scene(self->lab), KEY_WORLD_GRAVITY);
}

TEST(settings_are_typed_and_dragged) {
    view screen = open_view("double", 80, 24);
    type(&screen, "\t");
    int row = row_with(&screen, "Gravity");
    point_at(&screen, LAB_POINTER_DOWN, 76, row);
    type(&screen, "1,62q\r");
    assert_near(gravity_in(&screen), 9.81, 0);
    assert_contains(text_of(&screen.page), "world.gravity");
    type(&screen, "\b\r");
    assert_near(gravity_in(&screen), 1.62, 0);
    assert_int_equal(lab_take_request(screen.lab), LAB_NOTHING);

    point_at(&screen, LAB_POINTER_DOWN, 60, row);
    assert_between(gravity_in(&screen), 2, 30);
    point_at(&screen, LAB_POINTER_MOVE, 0, 0);
    point_at(&screen, LAB_POINTER_UP, 0, 0);
    point_at(&screen, LAB_POINTER_MOVE, 62, row);
    assert_near(gravity_in(&screen), 0, 0);
    close_view(&screen);
}

TEST(a_click_picks_a_scene) {
    view screen = open_view("double", 80, 24);
    view_toggle(&screen, PANEL_SCENES);
    assert_contains(text_of(&screen.page), builtin_scene_find("kapitza")->topic);
    point_at(&screen, LAB_POINTER_DOWN, 20, row_with(&screen, "kapitza"));
    assert_string_equal(lab_scene_name(screen.lab), "kapitza");
    assert_int_equal(screen.panel, PANEL_NONE);
    close_view(&screen);
}

TEST(the_picture_holds_still_while_a_room_is_edited) {
    view screen = open_view("world.system=ball", 80, 24);
    region first = screen.picture;
    for (const char *const *keys = (const char *[]){"p", "\033", "b", "\033", "s", NULL}; *keys; keys++) {
        lab_pin_notice(screen.lab, LAB_ERROR, "one\ntwo\nthree");
        type(&screen, *keys);
        assert_memory_equal(&screen.picture, &first, sizeof first);
        assert_contains(text_of(&screen.page), " three ");
    }
    close_view(&screen);
}

TEST(any_input_at_any_size_fills_the_screen) {
    static const unsigned keys[] = {INPUT_TAB,
                                    LAB_KEY_ENTER,
                                    LAB_KEY_ESCAPE,
                                    LAB_KEY_UP,
                                    LAB_KEY_DOWN,
                                    INPUT_END,
                                    INPUT_PAGE_UP,
                                    LAB_KEY_BACKSPACE,
                                    '1',
                                    'g',
                                    'v',
                                    'p',
                                    'b',
                                    'a',
                                    0x632F};
    static const char *const scenes[] = {"cartpole", "double", "world.system=ball"};
    random_stream random = {1};
    for (int round = 0; round < 60; round++) {
        int columns = 1 + (int)random_between(&random, 0, round % 2 ? 140 : 24);
        int rows = 1 + (int)random_between(&random, 0, round % 2 ? 40 : 8);
        view screen = open_view(scenes[round % 3], columns, rows);
        screen.page.ascii = round % 5 == 0;
        view_toggle(&screen, (panel_kind)(round / 3 % 4));
        for (int i = 0; i < 20; i++) {
            int pick = (int)random_between(&random, 0, COUNT_OF(keys) + 9) - 9;
            int column = (int)random_between(&random, 0, columns + 2), row = (int)random_between(&random, 0, rows);
            if (pick < 0)
                point_at(&screen, (lab_pointer_kind)(-pick % 3), column, row);
            else
                view_input(&screen, &(input_event){.kind = INPUT_KEY, .key = keys[pick]});
        }
        view_draw(&screen);
        for (const char *line = strtok((char *)text_of(&screen.page), "\n"); line; line = strtok(NULL, "\n"))
            assert_int_equal(screen.page.ascii ? (int)strlen(line) : grid_width(&screen.page, line), columns);
        close_view(&screen);
    }
}

int main(void) {
    require(setlocale(LC_CTYPE, "C.UTF-8"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disc_is_round_and_a_ring_is_hollow),
        cmocka_unit_test(lines_are_clipped_however_far_they_reach),
        cmocka_unit_test(ascii_follows_the_direction_of_a_line),
        cmocka_unit_test(text_is_cut_and_wrapped_by_its_width),
        cmocka_unit_test(settings_are_typed_and_dragged),
        cmocka_unit_test(a_click_picks_a_scene),
        cmocka_unit_test(the_picture_holds_still_while_a_room_is_edited),
        cmocka_unit_test(any_input_at_any_size_fills_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
