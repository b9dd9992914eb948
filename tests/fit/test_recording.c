/* One motion, saved in the ways that people save it, must always read back the same. */
#include "support/check.h"

#include "api/fit_reading.h"
#include "api/result.h"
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
        {"t;x_m1;y_m1;x_m2;y_m2\n", "t;x;y;X;Y\n", '.', "\"x_m2\" and \"y_m2\""},
        {"time,tipX,elbowX,elbowY,tipY,v_x\n", "t,X,x,y,Y,e\n", '.', "\"tipX\" and \"tipY\""},
        {"Y 2 (m),X 2 (m),Y (m),X (m),Time (s)\n", "Y,X,y,x,t\n", '.', "angle1 is from \"X (m)\""},
        {"t,theta_m2,theta_m1\n", "t,b,a\n", '.', "angle1 is \"theta_m1\""},
        {"Time (s) Run #4,\"Angle, Ch 3+4 (rad) Run #4\",\"Angle, Ch 1+2 (rad) Run #4\"\n", "t,b,a\n", '.', "Ch 1+2"},
        {"Data Set 3:Time(s),Data Set 3:Angle 2(rad),Data Set 3:Angle 3(rad)\n", "t,a,b\n", '.',
         "angle1 is \"Data Set 3:Angle 2"},
        {"Vernier Format 2\nA.cmbl 5/5/2019 9:37:43 .\nLatest\nTime\tAngle 1\tAngle 2\nT\tA1\tA2\nseconds\t°\t°\n\n",
         "t\tA\tB\n", '.', "\"Angle 2 (°)\""},
        {"t,angle (rad),t,angle (rad)\n", "t,a,t,b\n", '.', "200 rows"},
        {"t\tθ1\tθ2\n", "t\tA°\tB°\n", ',', "in deg"},
        {"Время (с);Angolo 1 (gradi);Theta 2 (Deg.)\n", "t;A;B\n", ',', "in deg"},
        {"t\tpixelx\tpixely\tpixelx\tpixely\n", "t\tx\ty\tX\tY\n", '.', "at (0.4, 1.1)"},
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

TEST(a_log_of_labelled_values_is_a_table) {
    for (int i = 0; i < 2; i++) {
        text log = {0};
        text_append(&log, "Starting...\noffset: 12\n");
        for (int row = -1; row < ROWS; row++)
            text_printf(&log,
                        i ? "time:%.0f ms,angle1:%.7f deg,angle2:%.7f deg\n"
                          : "14:02:03.120 -> t (ms) = %.0f  Angle 1 = %.7f°  Angle 2 = %.7f°\n",
                        5000 + 1000 * row * INTERVAL, angle_at(0, row) / DEGREE, angle_at(1, row) / DEGREE);
        text_append(&log, "time:90");
        check_reads(log, for_links(2), 2, "lines 4 to 203");
    }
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
    for (int i = 0; i < 2; i++) {
        pnd_error error;
        recording data;
        recording_options options = for_links(1);
        const char *top = i ? "Time (s),X (rad/s),Y (rad/s),Z (rad/s)\n"
                            : "t,X-axis gyro 1(rad/s),Y-axis gyro 1(rad/s),Z-axis gyro 1(rad/s)\n";
        assert_ok(read_text(make_file(top, "t,e,e,r\n", '.'), &options, &data, &error));
        assert_contains(text_string(&data.account), "z turns the most");
        recording_free(&data);
    }
    const char *top =
        "\"Time (s)\",\"Gyroscope x (rad/s)\",\"Gyroscope y (rad/s)\",\"Gyroscope z (rad/s)\",\"Absolute (rad/s)\"\n";
    pnd_error error;
    recording data;
    recording_options options = for_links(1);
    assert_ok(read_text(make_file(top, "t,e,r,e,r\n", '.'), &options, &data, &error));
    assert_true(data.channel_count == 1 && data.channels[0].is_rate);
    assert_near(data.channels[0].values[10], -3.6 * sin(0.6), 1e-8);
    recording_free(&data);
    check_refused(make_file(top, "t,r,a,b,r\n", '.'), options, "more than one axis");
    /* Taped on askew, each of two axes shows 1/√2 of the rate. */
    assert_ok(read_text(make_file(top, "t,r,0,r,r\n", '.'), &options, &data, &error));
    assert_contains(text_string(&data.account), "45° off");
    assert_near(data.channels[0].values[10], -3.6 * sin(0.6) * sqrt(2), 1e-8);
    recording_free(&data);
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
        {"t,x\n", "t,x\n", "need both x and y"},
        {"t,light\n", "t,x\n", "no column is headed as an angle"},
        {"angle1,angle2\n", "a,b\n", "`rate`"},
        {"Time (s),X (m/s^2),Y (m/s^2),Z (m/s^2)\n", "t,a,b,e\n", "Record the gyroscope"},
        {"time,x,y,z\n", "t,a,e,r\n", "record the gyroscope"},
        {"t,angle (rad)\n", "t,A°\n", "a degree sign"},
        {"time,ax,ay,az\n", "t,a,b,e\n", "Record the gyroscope"},
        {"t,0,1,2,3,4,5,6,7,8\nangle,5,3,1,0,1,3,5,3,1\n", "", "Transpose"},
        {"#multi:\n,A,B\nt,θr,θr\n", "t,A,B\n", "export x and y"},
        {"<?xml version='1.0'?>\n<object>\n", "t,a\n", "export the data as CSV"},
        {"Just words\n", "", "found no rows of numbers"},
        {"t,angle\n0,1\n0.1,2\n", "", "only 2 of its 2 rows"},
    };
    for (int i = 0; i < COUNT_OF(faults); i++)
        check_refused(make_file(faults[i][0], faults[i][1], '.'), for_links(2), faults[i][2]);
}

TEST(a_short_noisy_arc_is_read_by_its_x_or_needs_its_pivot) {
    text arcs[3] = {0};
    random_stream random = {3};
    for (int i = 0; i < 3; i++) {
        text_append(&arcs[i], i ? "t,x (cm),y (cm)\n" : "t,x (px),y (px)\n");
        for (int row = 0; row < ROWS; row++) {
            double angle = angle_at(0, row) / 50;
            text_printf(&arcs[i], "%g,%f,%f\n", row * INTERVAL, 10 + 100 * sin(angle),
                        50 - 100 * cos(angle) + 0.1 * random_normal(&random));
        }
    }
    recording_options options = for_links(1);
    check_refused(arcs[0], options, "`pivot`");
    pnd_error error;
    recording data;
    assert_ok(read_text(arcs[2], &options, &data, &error));
    assert_contains(text_string(&data.account), "y is not used");
    assert_near(data.channels[0].values[0] - data.channels[0].values[50], (1.2 - angle_at(0, 50)) / 50, 1e-6);
    recording_free(&data);
    options.has_pivot = true;
    options.pivot[0] = 10;
    options.pivot[1] = 50;
    assert_ok(read_text(arcs[1], &options, &data, &error));
    assert_near(data.channels[0].values[0], 1.2 / 50, 1e-4);
    recording_free(&data);
}

TEST(slips_and_marks_of_lost_frames_do_not_move_the_pivot) {
    text file = {0};
    text_append(&file, "t,x,y\n");
    for (int row = 0; row < ROWS; row++)
        append_row(&file,
                   row == 70       ? "t,0.5,0.9\n"
                   : row % 50 == 9 ? "t,0.2,0.7\n"
                   : row % 10 == 3 ? "t,0,0\n"
                   : row % 10 == 4 ? "t,-1,-1\n"
                                   : "t,x,y\n",
                   row, '.', &(random_stream){1});
    recording_options options = for_links(1);
    pnd_error error;
    recording data;
    assert_ok(read_text(file, &options, &data, &error));
    assert_contains(text_string(&data.account), "off its circle in 5 of the rows");
    assert_contains(text_string(&data.account), "(-1, -1) is taken to mark a lost frame, in 20 of");
    assert_near(data.channels[0].radius, 0.3, 1e-8);
    assert_near(data.channels[0].values[0], 1.2, 1e-8);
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

TEST(a_workbook_is_named) {
    static const char zip[] = "PK\3\4\24\0\0\0\10\0..................\0\0[Content_Types].xml";
    text contents = {0};
    text_append_bytes(&contents, zip, sizeof zip);
    pnd_error error;
    assert_fails(text_decode(&contents, "a.xlsx", &error), PND_BAD_FILE, "save the sheet as CSV");
    text_free(&contents);
}

static recording_options for_run(int run) {
    recording_options options = for_links(1);
    options.run = run;
    return options;
}

TEST(runs_side_by_side_are_listed_and_chosen) {
    static const char *const tops[][2] = {
        {"Time (s) Run #1,Angle (rad) Run #1,Time (s) Run #5,Angle (rad) Run #5\n", "1 (Run #1), 2 (Run #5)"},
        {"Run 1: Time (s),Run 1: Angle (rad),Latest: Time (s),Latest: Angle (rad)\n", "2 (Latest)"},
        {"Data Set 1:Time(s),Data Set 1:Angle(rad),Data Set 2:Time(s),Data Set 2:Angle(rad)\n", "2 (Data Set 2)"},
        {"Time (s) short,Angle (rad) short,Time (s) long,Angle (rad) long\n", "2 (long)"},
        {"Run #1,,Run #2,\nTime (s),Angle (rad),Time (s),Angle (rad)\n", "2 (Run #2)"},
        {"t,angle,t,angle\n", "2 (from column 3)"},
        {"t,angle_trial1,note,angle_trial2\n", "2 (trial2)"}};
    for (int i = 0; i < COUNT_OF(tops); i++) {
        check_refused(make_file(tops[i][0], "t,e,t,a\n", '.'), for_run(0), tops[i][1]);
        check_refused(make_file(tops[i][0], "t,e,t,a\n", '.'), for_run(3), "has 2 runs");
        check_reads(make_file(tops[i][0], "t,e,t,a\n", '.'), for_run(2), 1, "run 2 of 2");
        check_reads(make_file(tops[i][0], "t,a,t,e\n", '.'), for_run(1), 1, "run 1 of 2");
    }
    recording_options named = for_run(2);
    named.columns = "t,angle1:deg";
    check_reads(make_file(tops[5][0], "n,e,t,A\n", '.'), named, 1, "in deg");
    check_refused(make_file("t,angle\n", "t,a\n", '.'), for_run(2), "only one run");
}

static text two_runs(const char *between, const char *second) {
    text both = make_file("t,angle\n", "t,e\n", '.'), lower = make_file(between, second, '.');
    text_append(&both, text_string(&lower));
    text_free(&lower);
    return both;
}

TEST(runs_one_below_another_are_listed_and_chosen) {
    check_refused(two_runs("", "t,a\n"), for_run(0), "1 (lines 2 to 201), 2 (lines 202 to 401)");
    check_reads(two_runs("", "t,a\n"), for_run(2), 1, "run 2 of 2");
    check_reads(two_runs("\nAgain\nt (s),angle (deg)\n", "t,A\n"), for_run(2), 1, "in deg");
}

TEST(rows_without_times_take_a_rate) {
    recording_options options = for_links(1);
    options.rate = 1 / INTERVAL;
    check_reads(make_file("", "a\n", '.'), options, 1, "the row's number");
    check_reads(make_file("Angle (deg)\n", "A\n", '.'), options, 1, "in deg");
    check_reads(make_file("frame,x,y\n", "n,x,y\n", '.'), options, 1, "\"frame\"");
    check_refused(make_file("t,angle\n", "t,a\n", '.'), options, "for a file without times");
    check_refused(make_file("angle\n1\n\n", "a\n", '.'), options, "data.csv:3: the line is empty");
    pnd_error error;
    recording data;
    assert_ok(read_text(make_file("angle,note\n1.2,c\n,\n,c\n", "a,c\n", '.'), &options, &data, &error));
    assert_near(data.times[1], 3 * INTERVAL, 1e-12);
    recording_free(&data);
}

/* Each has a date before the clock and a zone after it, and the clock passes midnight. */
TEST(timestamps_are_times) {
    static const char *const formats[][2] = {
        {"", ""}, {"2024-03-05T", "Z"}, {"2024-03-05 ", "000+01:00"}, {"5/3/2024 ", " UTC"}};
    for (int i = 0; i <= COUNT_OF(formats); i++) {
        text file = {0};
        text_append(&file, i % 2 ? "when,angle\n" : "Timestamp,angle\n");
        for (int row = 0; row < ROWS + 20; row++) {
            int ms = (86398000 + 20 * row) % 86400000;
            if (i < COUNT_OF(formats))
                text_printf(&file, "%s%02d:%02d:%06.3f%s", formats[i][0], ms / 3600000, ms / 60000 % 60,
                            ms % 60000 / 1000.0, formats[i][1]);
            else
                text_printf(&file, "%.0f", 1.7e12 + 20 * row);
            text_printf(&file, ",%.9f\n", angle_at(0, row));
        }
        recording_options options = for_links(1);
        options.to = (ROWS - 0.5) * INTERVAL;
        check_reads(file, options, 1, "50 rows a second");
    }
}

TEST(rounded_times_are_made_even) {
    static const struct {
        int decimals; /* or -1 for three significant digits */
        double rate;
        int missing;
    } cases[] = {{-1, 30, -1}, {-1, 29.97, -1}, {2, 60, -1}, {2, 30, 100}, {0, 25, -1}, {2, 100, 100}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        text file = {0};
        text_append(&file, "t (s),angle\n");
        for (int row = 0; row < 3 * ROWS; row++) {
            if (row == cases[i].missing)
                continue;
            text_printf(&file, cases[i].decimals < 0 ? "%.*E" : "%.*f", cases[i].decimals < 0 ? 2 : cases[i].decimals,
                        row / cases[i].rate);
            text_printf(&file, ",%f\n", angle_at(0, row));
        }
        pnd_error error;
        recording data;
        recording_options options = for_links(1);
        assert_ok(read_text(file, &options, &data, &error));
        for (int row = 0; row < (int)data.rows; row++)
            assert_near(data.times[row] * cases[i].rate, row + (cases[i].missing >= 0 && row >= cases[i].missing),
                        0.05);
        recording_free(&data);
    }
}

TEST(faults_outside_from_and_to_do_not_matter) {
    text file = make_file("t,angle\n-3,0\n-3,oops\n1,0\nsoon,0\n-1,0\n", "t,a\n", '.');
    text_append(&file, "5,0\n5,0\n6,oops\n0,0\nlate,1\n7,0\n");
    recording_options options = for_links(1);
    options.from = 0;
    options.to = 4;
    check_reads(file, options, 1, "lines 7 to 206");
}

TEST(a_polar_angle_is_from_the_x_axis) {
    for (int i = 0; i < 2; i++) {
        text file = {0};
        text_append(&file, i ? "mass A\nt\tθ_{r}\n" : "\tmass A\nt\tθr\n");
        for (int row = 0; row < ROWS; row++)
            text_printf(&file, "%g\t%.9f\n", row * INTERVAL, (angle_at(0, row) - PI / 2) / (i ? 1 : DEGREE));
        check_reads(file, for_links(1), 1, "reads -90° when hanging");
    }
}

TEST(x_alone_gives_the_angle_for_the_fitted_length) {
    recording_options options = for_links(1);
    options.has_pivot = true;
    options.pivot[0] = 0.4;
    pnd_error error;
    recording data;
    bool changed;
    pnd_scene *right = scene_from("chain.links=1 chain.length=0.3"),
              *wrong = scene_from("chain.links=1 chain.length=0.2");
    assert_ok(read_text(make_file("t,x\n", "t,x\n", '.'), &options, &data, &error));
    assert_fails(recording_follow_length(&data, wrong, &changed, &error), PND_BAD_FILE, "the link is 0.2 m long");
    assert_ok(recording_follow_length(&data, right, &changed, &error));
    check_angles(&data, 1);
    recording_free(&data);
    pnd_scene_free(right);
    pnd_scene_free(wrong);
    check_refused(make_file("t,x (px)\n", "t,A\n", '.'), options, "export y too");
    check_refused(make_file("t,x\n", "t,A\n", '.'), options, "the unit of x");
}

TEST(the_layout_tells_what_each_column_was_taken_for) {
    pnd_error error;
    recording data;
    recording_options options = for_links(2);
    assert_ok(read_text(make_file("t (ms),x,y,note,x,y\n", "T,X,Y,c,x,y\n", '.'), &options, &data, &error));
    static const char *const names[] = {"t", "x2", "y2", "", "x1", "y1"};
    require(data.layout.column_count == COUNT_OF(names));
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(data.layout.columns[i].name, names[i]);
    assert_string_equal(data.layout.columns[0].unit, "ms");
    recording_free(&data);
}

TEST(text_in_memory_is_described_even_when_refused) {
    text file = make_file("t,angle,t,angle\r\n", "t,e,t,a\r\n", '.');
    pnd_error error;
    pnd_options *options;
    pnd_result *result;
    assert_ok(pnd_options_create(&options, &error));
    assert_ok(pnd_options_set(options, "data", "dropped.csv", &error));
    assert_ok(pnd_options_set(options, "text", text_string(&file), &error));
    assert_ok(fit_describe_reading(for_links(1).scene, options, &result, &error));
    assert_contains(pnd_result_text(result, "problem"), "dropped.csv has 2 runs");
    assert_true(result_lists(result, "runs", "from column 3"));
    pnd_result_free(result);
    assert_ok(pnd_options_set(options, "run", "2", &error));
    assert_ok(fit_describe_reading(for_links(1).scene, options, &result, &error));
    assert_near(pnd_result_number(result, "to"), (ROWS - 1) * INTERVAL, 1e-9);
    pnd_result_free(result);
    pnd_options_free(options);
    text_free(&file);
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
        cmocka_unit_test(a_log_of_labelled_values_is_a_table),
        cmocka_unit_test(utf16_and_unicode_minus_read_alike),
        cmocka_unit_test(columns_can_be_named),
        cmocka_unit_test(lost_frames_are_gaps),
        cmocka_unit_test(a_gyroscope_gives_its_liveliest_axis),
        cmocka_unit_test(zero_and_the_y_axis_are_questioned_and_can_be_given),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(a_short_noisy_arc_is_read_by_its_x_or_needs_its_pivot),
        cmocka_unit_test(slips_and_marks_of_lost_frames_do_not_move_the_pivot),
        cmocka_unit_test(a_held_start_is_left_out_unless_asked_for),
        cmocka_unit_test(a_workbook_is_named),
        cmocka_unit_test(runs_side_by_side_are_listed_and_chosen),
        cmocka_unit_test(runs_one_below_another_are_listed_and_chosen),
        cmocka_unit_test(rows_without_times_take_a_rate),
        cmocka_unit_test(timestamps_are_times),
        cmocka_unit_test(rounded_times_are_made_even),
        cmocka_unit_test(faults_outside_from_and_to_do_not_matter),
        cmocka_unit_test(a_polar_angle_is_from_the_x_axis),
        cmocka_unit_test(x_alone_gives_the_angle_for_the_fitted_length),
        cmocka_unit_test(the_layout_tells_what_each_column_was_taken_for),
        cmocka_unit_test(text_in_memory_is_described_even_when_refused),
        cmocka_unit_test(too_many_rows_are_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (int i = 0; i < COUNT_OF(chains); i++)
        pnd_scene_free(chains[i]);
    return failures;
}
