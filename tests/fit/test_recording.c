/* One motion, saved in the ways that people save it, must always read back the same. */
#include "support/check.h"

#include "fit/recording/recording.h"
#include "numeric/elementary.h"
#include "numeric/random.h"

#include <stdio.h>
#include <stdlib.h>

#define ROWS 200
#define INTERVAL 0.02

/* The first link swings and the second goes over the top. */
static double angle_at(int link, int row) {
    double t = row * INTERVAL;
    return link == 0 ? 1.2 * cos(3 * t) : -0.4 + 3 * t + sin(5 * t);
}

/* Writes a row from a pattern in which letters stand for numbers: t s, T ms from 5 s, n the frame; a b rad, A B wrapped
 * degrees, j the second joint; r rad/s, e noise; x y X Y the ends of the links (m), and v V their y in a picture. */
static void append_row(text *out, const char *pattern, int row, char mark, random_stream *random) {
    double a = angle_at(0, row), b = angle_at(1, row), x = 0.4 + 0.3 * sin(a), y = 1.1 - 0.3 * cos(a);
    const char *letters = "tTnabABjrexyXYvV";
    const double numbers[] = {row * INTERVAL,
                              5000 + 1000 * row * INTERVAL,
                              row,
                              a,
                              b,
                              wrap_angle(a) / DEGREE,
                              wrap_angle(b) / DEGREE,
                              wrap_angle(b - a),
                              -3.6 * sin(3 * row * INTERVAL),
                              0.01 * random_normal(random),
                              x,
                              y,
                              x + 0.2 * sin(b),
                              y - 0.2 * cos(b),
                              2 - y,
                              2 - y + 0.2 * cos(b)};
    for (; *pattern; pattern++) {
        const char *letter = strchr(letters, *pattern);
        char number[40] = {*pattern};
        if (letter)
            snprintf(number, sizeof number, "%.9E", numbers[letter - letters]);
        if (letter)
            *strchr(number, '.') = mark;
        text_append(out, number);
    }
}

static text make_file(const char *top, const char *pattern, char mark) {
    text out = {0};
    random_stream random = {1};
    text_append(&out, top);
    for (int row = 0; row < ROWS; row++)
        append_row(&out, pattern, row, mark, &random);
    return out;
}

static pnd_status read_text(text contents, const recording_options *options, recording *data, pnd_error *error) {
    pnd_status status = recording_read(scratch_file("data.csv", text_string(&contents)), options, data, error);
    text_free(&contents);
    return status;
}

static void check_angles(const recording *data, int links) {
    assert_int_equal(data->rows, ROWS);
    assert_int_equal(data->channel_count, links);
    for (int row = 0; row < ROWS; row++) {
        assert_near(data->times[row], row * INTERVAL, 1e-8);
        for (int link = 0; link < links; link++)
            assert_near(data->channels[link].values[row], angle_at(link, row), 1e-6);
    }
}

static void check_reads(text contents, recording_options options, int links, const char *told) {
    pnd_error error;
    recording data;
    assert_ok(read_text(contents, &options, &data, &error));
    check_angles(&data, links);
    assert_contains(text_string(&data.account), told);
    recording_free(&data);
}

static void check_refused(text contents, recording_options options, const char *words) {
    pnd_error error;
    recording data;
    assert_true(status_blames_input(read_text(contents, &options, &data, &error)));
    assert_contains(error.text, words);
    recording_free(&data);
}

static pnd_scene *chains[3];

static recording_options for_links(int links) {
    if (!chains[links])
        chains[links] = scene_from("chain.links=%d", links);
    return recording_defaults(chains[links]);
}

static recording_options with_columns(const char *columns) {
    recording_options options = for_links(2);
    options.columns = columns;
    return options;
}

TEST(dialects_read_alike) {
    static const struct {
        const char *top, *row;
        char mark;
        const char *told;
    } files[] = {
        {"t,angle1,angle2\n", "t,a,b\n", '.', "rad (assumed)"},
        {"", "t,a,b\n", '.', "column 2"},
        {"\xEF\xBB\xBFLab 4\r\n\r\nTime (s);Angle 1 (°);Angle 2 (°)\r\n", "t;A;B;\r\n", ',', "decimal commas"},
        {"Time (s);Angle 1 (\xB0);Angle 2 (\xB0)\r", "t;A;B\r", ',', "unwrapped"},
        {"\"t [ms]\"\t\"θ1 [rad]\"\t\"θ₂ [rad]\"\n", "T\ta\tb\n", '.', "from 5 s"},
        {"Time (s) Angle 1 (deg) Angle 2 (deg)\n", "  t   A \tB\n", ',', "spaces"},
        {"# made by savetxt\n# t theta1 theta2\n", "t a b\n", '.', "\"theta1\""},
        {"t,angle1,angle2\ns,deg,deg\n", "\"t\",\"A\",\"B\"\n\n", ',', "in deg"},
        {"mass,length\n0.2,0.3\nfps,50\n\nangle_2_deg, time_s, note, angle_1_deg\n# go\n", "B, t, ok, A\n", '.',
         "200 rows"},
        {"sep=;\nZeit in ms;Winkel 1 / °;Winkel 2 / °\n;;\n", "T;A;B\n", ',', "in ms"},
        {"t,angle1,angle2,rate1,rate2,x1,y1,x2,y2,energy\n", "t,a,b,r,r,x,y,X,Y,e\n", '.', "\"angle2\""},
        {"t（s）,angle１（deg）,angle２（deg）\n", "t,A,B\n", '.', "in deg"},
        {"t,angle1,angle2,note\n", "t,a,b,\"\n", '.', "200 rows"},
        {"c,t,angle1,angle2\n", "\"c,\nd\",t,a,b\n", '.', "lines 2 to 400"},
        {"Time (s)\tAngle 1 (rad)\tAngle 2 (rad)\tnote\n", "t\ta\tb\tc 1\n", '.', "with tabs"},
        {"t,joint1,joint2\n", "t,a,j\n", '.', "from the link before"},
        {"#multi:\n,mass A,,,mass B,,,\nt,frame,x,y,frame,x,y,\n", "t,n,x,y,n,X,Y,\n", '.', "at (0.4, 1.1)"},
        {"#multi:\n\ttip\t\t\telbow\nt\tx\ty\tθ\tx\ty\tθ\n", "t\tX\tY\te\tx\ty\te\n", ',', "of elbow, 0.3 from"},
        {"#multi:\n,pin,,A,,B,\nt,x,y,x,y,x,y\n", "t,0.4,1.1,x,y,X,Y\n", '.', "stays still"},
        {"\"VideoAnalysis: Time (s)\",\"VideoAnalysis: X (m)\",\"VideoAnalysis: Y (m)\",\"VideoAnalysis: X Velocity "
         "(m/s)\",\"VideoAnalysis: X 2 (m)\",\"VideoAnalysis: Y 2 (m)\"\n",
         "t,x,y,e,X,Y\n", '.', "0.2 m from the joint before"},
    };
    for (int i = 0; i < COUNT_OF(files); i++)
        check_reads(make_file(files[i].top, files[i].row, files[i].mark), for_links(2), 2, files[i].told);
}

TEST(utf16_and_unicode_minus_read_alike) {
    text plain = make_file("t\tangle1\tangle2\r\n", "t\ta\tb\r\n", ',');
    const char *path = scratch_file("wide.txt", NULL);
    FILE *file = fopen(path, "wb");
    require(file);
    fputs("\xFF\xFE", file);
    for (const char *at = text_string(&plain); *at; at++)
        fwrite(*at == '-' ? "\x12\x22" : (char[]){*at, 0}, 1, 2, file);
    fclose(file);
    pnd_error error;
    recording data;
    recording_options options = for_links(2);
    assert_ok(recording_read(path, &options, &data, &error));
    check_angles(&data, 2);
    recording_free(&data);
    text_free(&plain);
}

TEST(columns_can_be_named) {
    check_reads(make_file("", "n,e,A,B\n", '.'), with_columns("t:50fps,-,angle1:deg,angle2:deg"), 2, "1/50 s");
    check_reads(make_file("when,lower (°),upper (°)\n", "t,B,A\n", '.'), with_columns("t=1,angle1=upper (°),angle2=2"),
                2, "upper");
    check_reads(make_file("t,angle2 (rad),angle1 (rad),e\n", "t,b,a,e\n", '.'), with_columns("angle1"), 1, "angle1");
    check_refused(make_file("", "n,e,A,B\n", '.'), for_links(2), "data.csv:1: the table has no header");
    check_refused(make_file("", "t,a,b\n", '.'), with_columns("t,angel1"), "\"angel1\" is none of");
    check_refused(make_file("", "t,a,b\n", '.'), with_columns("t=1,angle1=9"), "no column \"9\"");
}

TEST(lost_frames_are_gaps) {
    text contents = make_file("t,angle1,angle2\n-0.04,,\n-0.02,NaN,-0.4\n", "t,a,b\n", '.');
    text_append(&contents, "4,1\n4.02,#N/A,12.5\n\nMean,0.1,0.2\n");
    pnd_error error;
    recording data;
    recording_options options = for_links(2);
    assert_ok(read_text(contents, &options, &data, &error));
    assert_int_equal(data.rows, ROWS + 3);
    assert_near(data.origin, -0.02, 0);
    assert_true(isnan(data.channels[0].values[0]) && isnan(data.channels[1].values[ROWS + 1]));
    assert_near(data.channels[1].values[ROWS + 2], 12.5, 0);
    assert_contains(text_string(&data.account), "angle1 is lost in 2 of the rows");
    recording_free(&data);
}

TEST(a_gyroscope_gives_its_liveliest_axis) {
    const char *top =
        "\"Time (s)\",\"Gyroscope x (rad/s)\",\"Gyroscope y (rad/s)\",\"Gyroscope z (rad/s)\",\"Absolute (rad/s)\"\n";
    pnd_error error;
    recording data;
    recording_options options = for_links(1);
    assert_ok(read_text(make_file(top, "t,e,r,e,r\n", '.'), &options, &data, &error));
    assert_true(data.channel_count == 1 && data.channels[0].is_rate);
    assert_near(data.channels[0].values[10], -3.6 * sin(0.6), 1e-8);
    recording_free(&data);
    check_refused(make_file(top, "t,r,r,e,r\n", '.'), options, "more than one axis");
}

TEST(zero_and_the_y_axis_are_questioned_and_can_be_given) {
    recording_options options = for_links(2);
    check_refused(make_file("t,x1,y1,x2,y2\n", "t,x,v,X,V\n", '.'), options, "`y-axis` down");
    options.y = Y_DOWN;
    check_reads(make_file("t,x1,y1,x2,y2\n", "t,x,v,X,V\n", '.'), options, 2, "y points down");

    text turned[2] = {{0}, {0}};
    for (int i = 0; i < 2; i++) {
        text_append(&turned[i], "t,θ (deg)\n");
        for (int row = 0; row < ROWS; row++)
            text_printf(&turned[i], "%g,%.9f\n", row * INTERVAL, angle_at(0, row) / DEGREE + 270);
    }
    options = for_links(1);
    check_refused(turned[0], options, "never through 0, which should be hanging");
    options.zero = ZERO_GIVEN;
    options.hanging = -PI / 2;
    check_reads(turned[1], options, 1, "reads -90° when hanging");
}

TEST(faults_name_their_line_and_cause) {
    static const char *const faults[][3] = {
        {"t,angle1,angle2\n", "t,A,B\n", "moves as if in degrees"},
        {"t,angle1,angle2\n", "T,a,b\n", "data.csv:3: the rows would be 20 s apart"},
        {"t,angle1,angle2\n-1,0,0\n-0.5,oops,0\n", "t,a,b\n", "data.csv:3: \"oops\" in \"angle1\" is not a number"},
        {"t,angle1,angle2\n-1,0,0\nsoon,0,0\n", "t,a,b\n", "data.csv:3: the time \"soon\""},
        {"t,angle1,angle2\n7,0,0\n", "t,a,b\n", "data.csv:3: the time 0 goes back from 7 on line 2"},
        {"t,angle1,angle2\n-1,0,5,0,2\n", "t,a,b\n", "data.csv:2: 5 cells"},
        {"t angle1 angle2\n-2 0 0\n-1 0\n", "t a b\n", "data.csv:3: only 2 of 3 cells"},
        {"t;angle1;angle2\n-1,5;0;0\n", "t;a;b\n", "data.csv:3: \"0.0"},
        {"t,angle1 (furlong)\n", "t,a\n", "the unit \"furlong\""},
        {"t,angle1,angle2,angle3\n", "t,a,b,a\n", "measures link 3, but chain.links is 2"},
        {"t,x,y\n", "t,X,Y\n", "track every joint"},
        {"t,x1,y1,x2,y2\n", "t,x,y,b,Y\n", "does not keep its distance"},
        {"t,x\n", "t,x\n", "no column is headed as an angle"},
        {"Just words\n", "", "found no rows of numbers"},
        {"t,angle\n0,1\n0.1,2\n", "", "only 2 of its 2 rows"},
    };
    for (int i = 0; i < COUNT_OF(faults); i++)
        check_refused(make_file(faults[i][0], faults[i][1], '.'), for_links(2), faults[i][2]);
}

TEST(a_short_noisy_arc_needs_its_pivot) {
    text arcs[2] = {{0}, {0}};
    random_stream random = {3};
    for (int i = 0; i < 2; i++) {
        text_append(&arcs[i], "t,x (cm),y (cm)\n");
        for (int row = 0; row < ROWS; row++) {
            double angle = angle_at(0, row) / 50;
            text_printf(&arcs[i], "%g,%f,%f\n", row * INTERVAL, 10 + 100 * sin(angle),
                        50 - 100 * cos(angle) + 0.1 * random_normal(&random));
        }
    }
    recording_options options = for_links(1);
    check_refused(arcs[0], options, "`pivot`");
    options.has_pivot = true;
    options.pivot[0] = 10;
    options.pivot[1] = 50;
    pnd_error error;
    recording data;
    assert_ok(read_text(arcs[1], &options, &data, &error));
    assert_near(data.channels[0].values[0], 1.2 / 50, 1e-4);
    recording_free(&data);
}

TEST(a_held_start_is_left_out_unless_asked_for) {
    for (int asked = 0; asked < 2; asked++) {
        text top = {0};
        text_append(&top, "t,angle\n");
        for (int row = -50; row < 0; row++)
            text_printf(&top, "%g,%g\n", row * INTERVAL, 1.2 + 0.003 * sin(row));
        pnd_error error;
        recording data;
        recording_options options = for_links(1);
        options.from = asked ? -1 : -INFINITY;
        assert_ok(read_text(make_file(text_string(&top), "t,a\n", '.'), &options, &data, &error));
        assert_between(data.origin, asked ? -1 : 0, asked ? -1 : 0.15);
        assert_near(data.channels[0].values[60], 1.2 * cos(3 * (data.origin + data.times[60])), 1e-6);
        recording_free(&data);
        text_free(&top);
    }
}

TEST(too_many_rows_are_refused) {
    const char *path = scratch_file("long.csv", NULL);
    FILE *file = fopen(path, "wb");
    require(file);
    char block[4000];
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = "1,2\n"[i % 4];
    for (int i = 0; i < MAX_ROWS / 1000 + 50; i++)
        fwrite(block, 1, sizeof block, file);
    fclose(file);
    pnd_error error;
    recording data;
    recording_options options = for_links(1);
    assert_fails(recording_read(path, &options, &data, &error), PND_TOO_LARGE, "10 million rows");
    remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dialects_read_alike),
        cmocka_unit_test(utf16_and_unicode_minus_read_alike),
        cmocka_unit_test(columns_can_be_named),
        cmocka_unit_test(lost_frames_are_gaps),
        cmocka_unit_test(a_gyroscope_gives_its_liveliest_axis),
        cmocka_unit_test(zero_and_the_y_axis_are_questioned_and_can_be_given),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(a_short_noisy_arc_needs_its_pivot),
        cmocka_unit_test(a_held_start_is_left_out_unless_asked_for),
        cmocka_unit_test(too_many_rows_are_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (int i = 0; i < COUNT_OF(chains); i++)
        pnd_scene_free(chains[i]);
    return failures;
}
