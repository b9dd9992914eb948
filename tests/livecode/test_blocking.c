/* What a controller file may contain, what it is told, and every way in which it may fail. */
#include "support/check.h"

#include "livecode/livecode.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <stdio.h>
#include <unistd.h>

static pnd_error error;
static const double cart_state[] = {0.5, -1, 3, 0.25};

static pnd_status open_file(const char *path, const char *keys, law **made) {
    pnd_scene *scene = scene_from("%s control.law=%s", keys, path);
    pnd_status status = livecode_open_blocking(scene, made, &error);
    pnd_scene_free(scene);
    return status;
}

static law *compiled(const char *source) {
    law *made = NULL;
    assert_ok(open_file(scratch_file("law.c", source), "cartpole", &made));
    return made;
}

static pnd_status ask(law *of, double t, double *u) {
    return of->decide(of, &(law_reading){.t = t, .state = cart_state, .previous = 7}, u, &error);
}

static double u_at(law *of, double t) {
    double u = NAN;
    assert_ok(ask(of, t, &u));
    return u;
}

static double u_of(const char *source) {
    law *made = compiled(source);
    double u = u_at(made, 2);
    made->destroy(made);
    return u;
}

TEST(every_name_has_its_value) {
    static const struct {
        const char *name;
        double value;
    } names[] = {{"state.x", 0.5}, {"state.dx", -1}, {"state.a", 3}, {"state.da", 0.25}, {"state.angle[0]", 3},
                 {"sys.links", 1}, {"sys.l", 2},     {"sys.m", 1.5}, {"sys.M", 5},       {"state.rate[0]", 0.25},
                 {"sys.d", 0.75},  {"sys.dt", 0.02}, {"u", 7},       {"PI", PI},         {"g", -9.8}};
    text source = {0};
    text_append(&source, "double values[] = {");
    for (int i = 0; i < COUNT_OF(names); i++)
        text_printf(&source, "%s, ", names[i].name);
    text_append(&source, "};\nu = values[(int)t];");
    law *made = NULL;
    assert_ok(open_file(scratch_file("law.c", source.data),
                        "cartpole chain.mass=1.5 cart.damping=0.75 control.period=0.02", &made));
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_near(u_at(made, i), names[i].value, 0);

    pnd_scene *moon = scene_from("cartpole world.gravity=1.62");
    assert_ok(made->retune(made, moon, &error));
    assert_near(u_at(made, COUNT_OF(names) - 1), -1.62, 0);
    pnd_scene_free(moon);
    made->destroy(made);
    text_free(&source);
}

TEST(a_long_chain_has_every_link_and_no_cart) {
    static double state[2 * MAX_LINKS];
    for (int i = 0; i < COUNT_OF(state); i++)
        state[i] = i + 1;
    law *made = NULL;
    const char *source = "u = state.x + state.dx + sys.M + state.a + 1e4 * state.rate[sys.links - 1];";
    assert_ok(open_file(scratch_file("law.c", source), "chain.links=1000", &made));
    double u;
    assert_ok(made->decide(made, &(law_reading){.state = state}, &u, &error));
    assert_near(u, 1 + 1e4 * 2000, 0);
    made->destroy(made);
}

TEST(bodies_and_whole_files_compile) {
    static const char *const giving_seven[] = {
        "",
        "// only a comment, and no newline",
        "// ends in a backslash \\",
        "double x = 1, a = 1, l = 1, m = 1, M = 1, d = 1, k = 1, dt = 0, y1 = 0, f = 0; u = x+a+l+m+M+d+k+dt+y1+f;",
        "double u = 3, t = 4; u += t;",
        "if (t > 1) return 7; u = 0;",
        "/* double control(State s, Sys p, double u, double t) { */ u = 7; // }",
        "double control = 7; u = control; printf(\"%.0s\", \"double control(\");",
        "#include <time.h>\n#define K 7\nu = K + 0 * clock();",
        "#if 0\n#include <nothing.h>\nu = 1;\n#endif\nbool on = true; uint8_t n = abs(-7); u = on ? n : 0;",
        "u = fabsf(-3) + hypot(3, 4) - isfinite(t) * !isnan(t) * !isinf(t) + 0 * M_PI + (t > INFINITY);",
        "static double half = PI / 2; u = round(7 * sin(half));",
        "u\xC2\xA0= 9 \xE2\x88\x92 2;",
        "\xEF\xBB\xBFu = 3;\r\nu += \\\r\n4;\r\n",
        "u = 3; // 30\xB0\ru += 4;\r",
        "double\ncontrol (State s, Sys p, double v, double time)\n{ return v; }",
        "double div(double a) { return a / 2; } double control(State s, Sys p, double u, double t) { return div(14); }",
    };
    for (int i = 0; i < COUNT_OF(giving_seven); i++)
        if (u_of(giving_seven[i]) != 7)
            fail_msg("%s", giving_seven[i]);
}

TEST(utf16_is_read) {
    static const char bytes[] = "\xFF\xFEu\0=\0"
                                "4\0;\0\r\0\n";
    const char *path = scratch_file("wide.c", NULL);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, sizeof bytes, 1, file) == 1 && fclose(file) == 0);
    law *made = NULL;
    assert_ok(open_file(path, "cartpole", &made));
    assert_near(u_at(made, 0), 4, 0);
    made->destroy(made);
}

TEST(includes_are_found_beside_the_file) {
    scratch_file("twice.h", "\xEF\xBB\xBF#pragma once\r\nstatic double twice(double x) { return 2 * x; }");
    scratch_file("step.h", "double k = sys.M;\nu = k;\n");
    assert_near(u_of("// gains\n#include \"twice.h\"\n#include \"twice.h\"\nu = twice(t);"), 4, 0);
    assert_near(u_of("#include \"step.h\"\nu += k;"), 10, 0);
    assert_near(u_of("#include \"twice.h\"\ndouble control(State s, Sys p, double u, double t) { return twice(u); }"),
                14, 0);
}

TEST(compile_errors_name_the_file_and_line) {
    static const char *const cases[][2] = {
        {"u = 1;\nu = nonsense + 1;\n", "law.c:2: error: 'nonsense' undeclared"},
        {"u = 1;\r\n\r\nu = 2\r\n\r\n", "law.c:3: error"},
        {"#include <time.h>\n/* two\nlines */\nif (t > 1) {\n  u = 1;\n", "law.c:5: error"},
        {"u = 1;\nu = ;\n\n// fine\nu = 2;\n", "law.c:2: error"},
        {"u = 1;\nu = 2 // no semicolon\n\nu = 3;\n", "law.c:2: error: ';' expected"},
        {"u = 1;\nu = 2 3;\nu = 3;\n", "law.c:2: error"},
        {"u = 1;\nv = 2;\nu = 3;\n", "law.c:2: error: 'v' undeclared"},
        {"u = 1;\nu = (2;\n// the end\n", "law.c:2: error"},
        {"```c\nu = 1;\n```\n", "law.c:1: error"},
        {"u = 1; // @\n@u = 2;\n", "law.c:2: error"},
        {"u = ;", "law.c:1: error"},
        {"u = 1;\nnonsense\n", "law.c:2: error"},
        {"u = 1;\n/* open\n", "law.c:"},
        {"u = 1;\nu = sine(t);", "law.c:2: error: implicit declaration of function 'sine'"},
        {"if (t > 1)\n    return;\nu = 1;", "law.c:2: error"},
        {"double twice(double x) { return 2 * x; }\nu = twice(t);", "write a whole file"},
        {"\n\ndouble control(double t) { return t; }", "law.c:3: error"},
        {"const double g = 9.81;\ndouble control(State s, Sys p, double u, double t) { return g; }", "g is given"},
        {"double g = 9.81;\ndouble control(State s, Sys p, double u, double t) { return g; }", "g is given"},
        {"g = 9.81;", "law.c:1: error"},
        {"double missing(void);\nu = missing();", "law.c: error: undefined symbol 'missing'"},
        {"\n#include \"absent.h\"\n", "law.c:2: error"},
        {"#include \"broken.h\"\nu = 1;", "broken.h:2: error"},
    };
    scratch_file("broken.h", "static double one(void) {\n    return uno;\n}\n");
    law *made;
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_fails(open_file(scratch_file("law.c", cases[i][0]), "cartpole", &made), PND_BAD_FILE, cases[i][1]);
    assert_fails(open_file(scratch_file("absent.c", NULL), "cartpole", &made), PND_BAD_FILE, "absent.c");
    const char *huge = scratch_file("huge.c", "");
    require(truncate(huge, LIVECODE_MAX_BYTES + 1) == 0);
    assert_fails(open_file(huge, "cartpole", &made), PND_TOO_LARGE, "huge.c");
}

TEST(a_file_that_only_a_scene_names_is_refused) {
    scratch_file("law.c", "u = 1;");
    pnd_scene *scene = NULL;
    assert_ok(pnd_scene_open(scratch_file("rig.ini", "[control]\nlaw = law.c\n"), &scene, &error));
    law *made;
    assert_fails(livecode_open_blocking(scene, &made, &error), PND_UNTRUSTED, "--trust");
    pnd_scene_free(scene);
}

TEST(statics_last_until_a_reset) {
    law *made = compiled("int calls; double sum = 10;\n"
                         "double control(State s, Sys p, double u, double t) {\n"
                         "    static double zero[1000], hundred = 100;\n"
                         "    return ++calls + ++sum + ++zero[999] + ++hundred;\n"
                         "}");
    for (int run = 0; run < 2; run++) {
        assert_near(u_at(made, 0), 114, 0);
        assert_near(u_at(made, 1), 118, 0);
        made->reset(made);
    }
    made->destroy(made);
}

TEST(each_failure_gives_its_cause_and_time) {
    static const char *const cases[][2] = {
        {"*(volatile int *)0 = 1;", "crashed (segmentation fault"},
        {"u = control(state, sys, u, t) + 1;", "crashed (stack overflow)"},
        {"double big[4000000]; big[0] = t; u = big[0];", "crashed (stack overflow)"},
        {"abort();", "crashed (abort"},
        {"exit(0);", "called exit"},
        {"exit(3);", "called exit"},
        {"u = sqrt(-t);", "not finite (NaN)"},
        {"u = -1 / (t - t);", "not finite (-inf)"},
        {"for (;;) {}", "hung"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char source[200];
        snprintf(source, sizeof source, "if (t > 1) { %s }", cases[i][0]);
        law *made = compiled(source);
        double u;
        assert_near(u_at(made, 1), 7, 0);
        assert_fails(ask(made, 1.25, &u), PND_LAW_FAILED, cases[i][1]);
        assert_contains(error.text, "law.c");
        assert_contains(error.text, "at t = 1.25 s");
        made->reset(made);
        assert_near(u_at(made, 0), 7, 0);
        made->destroy(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_name_has_its_value),
        cmocka_unit_test(a_long_chain_has_every_link_and_no_cart),
        cmocka_unit_test(bodies_and_whole_files_compile),
        cmocka_unit_test(utf16_is_read),
        cmocka_unit_test(includes_are_found_beside_the_file),
        cmocka_unit_test(compile_errors_name_the_file_and_line),
        cmocka_unit_test(a_file_that_only_a_scene_names_is_refused),
        cmocka_unit_test(statics_last_until_a_reset),
        cmocka_unit_test(each_failure_gives_its_cause_and_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
