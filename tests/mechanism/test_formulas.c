/* What formulas mean, and how mistakes in them are refused. */
#include "written.h"

#include "numeric/elementary.h"
#include "systems/mechanism/formula.h"
#include "systems/mechanism/parts.h"

#define HEAD "[mechanism]\ncoordinates = s\nkinetic = s'^2/2\n"

/* The formula is on line 7. */
static pnd_status sim_with_formula(const char *formula, pnd_sim **sim) {
    text contents = {0};
    text_printf(&contents,
                HEAD
                "[body.b]\nx = %s\n[param]\nM = 5 kg\nm = 3\nθ = 90deg\nrest = 1\n[let]\ntwice = 2*half\nhalf = s/2\n"
                "[start]\ns = 2\n[rate]\ns = 7\n",
                formula);
    pnd_status status = sim_of_text(contents.data, sim);
    text_free(&contents);
    return status;
}

TEST(formulas_mean_what_they_do_on_paper) {
    const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"-s^2", -4},
        {"s^3^2", 512},
        {"s^-1", 0.5},
        {"1 - s - 3", -4},
        {"12/s/3", 2},
        {"--s*-3", -6},
        {"M - m", 2},
        {"twice", 2},
        {"sin(θ) + cos(pi) + g", 9.81},
        {"tan(s)", tan(2)},
        {"atan(s) + tanh(s)", atan(2) + tanh(2)},
        {"exp(s)*log(s)", exp(2) * log(2)},
        {"s^0.3 + m^s + s^s", pow(2, 0.3) + 9 + 4},
        {"(-s)^m + (-m)^M", -8 - 243},
        {"s^1.5", sqrt(8)},
        {"sqrt((s - 5)^2)", 3},
        {"min(s, m) + 10*max(s, m, M) + abs(1 - s)", 53},
        {"hypot(s, m, 6)", 7},
        {"sin(30deg) + cos(60°)", 1},
        {"s² · m − 1e1 × .5", 7},
        {"sin(3*t)' + (t^2)''", 5},
        {"1 +\n  s *\n  m", 7},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_sim *sim = NULL;
        assert_ok(sim_with_formula(cases[i].formula, &sim));
        assert_near(column_at(sim, 0, "b_x"), cases[i].value, 4e-16 * fabs(cases[i].value));
        pnd_sim_free(sim);
    }
}

TEST(mistakes_in_a_formula_have_a_line_a_mark_and_a_cure) {
    static const char *const cases[][2] = {
        {"m*rst", "the nearest is rest\n    m*rst\n      ^"},
        {"θ*S", "letter case counts\n    θ*S\n      ^"},
        {"2s", "write 2*s\n    2s\n     ^"},
        {"sin(ϑ)", "the nearest is θ, with another form"},
        {"sin(theta)", "the nearest is θ, with another form"},
        {"sin(θ(t))", "write just θ"},
        {"Cos[s]", "the nearest is cos"},
        {"e^s", "write exp(x)"},
        {"mg", "write m*g"},
        {"msin(s)", "write m*sin"},
        {"s_dot", "is written s'"},
        {"param.m", "write just m"},
        {"m*(s + (1)", "never closed; add a )\n    m*(s + (1)\n      ^"},
        {"s)", "closes nothing"},
        {"s**2", "write a power with ^"},
        {"s*0,5", "as in 0.5"},
        {"sin s", "write sin(…)"},
        {"ln(s)", "write log"},
        {"hypot(s)", "two or three"},
        {"sin(s, s)", "too many values"},
        {"3 cm", "only a [param]"},
        {"|s|", "write abs"},
        {"1e999", "too large"},
        {"m*s'", "has s', which depends on a rate"},
        {"u", "only a [force]"},
        {"b.x", "circular (b.x → b.x)"},
        {"sqrt(-m)", "no finite number"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_sim *sim;
        assert_fails(sim_with_formula(cases[i][0], &sim), PND_BAD_SCENE, cases[i][1]);
        assert_contains(error.text, "m.ini:7: body.b.x ");
    }
}

TEST(mistakes_in_a_scene_have_a_line_and_a_cure) {
    static const char *const cases[][2] = {
        {"", "m.ini:2: a mechanism needs mechanism.coordinates"},
        {HEAD "[let]\na = b\nb = c\nc = a\n", "is circular (b → c → a → b)"},
        {HEAD "[start]\nS = 1\n",
         "m.ini:7: start.S is for 'S', which is not in mechanism.coordinates; the nearest is s"},
        {HEAD "[body.c]\nmass = 10 g\n", "m.ini:7: body.c.mass has the unit g"},
        {HEAD "[force]\nx = 1\n", "m.ini:7: force.x is for 'x'"},
        {HEAD "[force]\ns = s''\n", "m.ini:7: force.s has s'', which depends on an acceleration"},
        {HEAD "potential = gap\n[let]\ngap =\n", "m.ini:6: mechanism.potential has the unknown name 'gap'"},
        {HEAD "angles = a\n", "m.ini:6: mechanism.angles has 'a'"},
        {"[start]\ns = 40\n" HEAD "angles = s\n", "m.ini:4: start.s is 40, with no unit"},
        {HEAD "[param]\ns = 1\n", "m.ini:7: param.s has a name that mechanism.coordinates has too"},
        {HEAD "[param]\ng = 1\n", "already world.gravity"},
        {HEAD "[params]\nk = 1\n", "m.ini:7: unknown key 'params.k'; the nearest is param.k"},
        {HEAD "[body.b]\nm = 1\n", "the nearest is body.b.mass"},
        {HEAD "[body]\nmass = 1\n", "the nearest is body.NAME.mass"},
        {HEAD "[body bob]\nx = 1\n", "the nearest is body.bob.x"},
        {HEAD "[start]\ns' = 1\n", "a rate at the start is rate.s"},
        {HEAD "[param]\nk = 2*pi*f\n", "a formula goes under [let]"},
        {HEAD "[body.b]\nmass = s\n", "a mass is a formula of parameters"},
        {HEAD "[body.b]\nmass = -1\n", "m.ini:7: body.b.mass is -1"},
        {HEAD "[body.origin]\nx = 1\n", "rename the body"},
        {HEAD "[draw]\nrods = origin bob\n", "'bob', which is not a body"},
        {HEAD "[draw]\nrods = origin\n", "write pairs"},
        {HEAD "[control]\nlaw = lqr\n", "force.s = u"},
        {HEAD "[disturbance]\nimpulse = 1\n", "m.ini:7: disturbance.impulse acts where u does"},
        {"[mechanism]\ncoordinates = energy\nkinetic = energy'^2\n", "two columns the name energy"},
        {"[mechanism]\ncoordinates = s, idle\nkinetic = s'^2\n",
         "m.ini:4: mechanism.coordinates has idle, but nothing"},
        {"[mechanism]\ncoordinates = a, b\nkinetic = (0.3*a' + 0.7*b')^2\n", "has b, which has no inertia of its own"},
        {"[mechanism]\ncoordinates = s\nkinetic = -s'^2\n", "inertia is negative"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_sim *sim;
        assert_true(status_blames_input(sim_of_text(cases[i][0], &sim)));
        assert_contains(error.text, cases[i][1]);
    }
}

TEST(size_and_depth_have_stated_limits) {
    text contents = {0};
    pnd_sim *sim;
    for (int i = 0; i < 60000; i++)
        text_append(&contents, "(");
    text_append(&contents, "s");
    assert_fails(sim_with_formula(contents.data, &sim), PND_TOO_LARGE, "the limit of 100");
    text_clear(&contents);
    text_append(&contents, "[mechanism]\ncoordinates = ");
    for (int i = 0; i <= MAX_COORDINATES; i++)
        text_printf(&contents, "q%d, ", i);
    assert_fails(sim_of_text(contents.data, &sim), PND_BAD_SCENE, "the limit of 64");
    text_clear(&contents);
    text_append(&contents, HEAD "potential = a12000\n[let]\na0 = s\n");
    for (int i = 1; i <= 12000; i++)
        text_printf(&contents, "a%d = tan(a%d')\n", i, i - 1);
    assert_fails(sim_of_text(contents.data, &sim), PND_BAD_SCENE, "acceleration");
    text_clear(&contents);
    text_append(&contents, HEAD "[body.b]\nmass = 1\nx = a12000\n[let]\na0 = s\n");
    for (int i = 1; i <= 12000; i++)
        text_printf(&contents, "a%d = tan(atan(a%d))\n", i, i - 1);
    assert_fails(sim_of_text(contents.data, &sim), PND_TOO_LARGE, "the limit of 400000 operations");
    text_free(&contents);
}

/* Written out, the last would have 2^1000 terms. Each is the one before, so this is an oscillator. */
TEST(shared_subformulas_stay_shared) {
    text contents = {0};
    text_append(&contents, HEAD "potential = a1000^2/2\n[start]\ns = 1\n[let]\n");
    for (int i = 1000; i > 0; i--)
        text_printf(&contents, "a%d = ((a%d + 1) + (a%d - 1))/2\n", i, i - 1, i - 1);
    text_append(&contents, "a0 = s\n");
    pnd_sim *sim = NULL;
    assert_ok(sim_of_text(contents.data, &sim));
    assert_near(column_at(sim, 3, "s"), cos(3), 1e-13);
    pnd_sim_free(sim);
    text_free(&contents);
}

TEST(an_exponent_follows_its_parameter) {
    for (int n = 2; n < 8; n++) {
        char contents[200];
        snprintf(contents, sizeof contents, HEAD "potential = s^n\n[param]\nn = %g\n[start]\ns = 4\n", n / 2.0);
        pnd_sim *sim = NULL;
        assert_ok(sim_of_text(contents, &sim));
        assert_near(column_at(sim, 0.05, "energy"), 1 << n, 1e-12);
        pnd_sim_free(sim);
    }
}

TEST(angles_keep_their_units_through_files_and_links) {
    pnd_scene *scene = scene_from("elastic start.r=30cm rate.a=60rpm param.k=3N/m"), *again[2];
    text file = {0}, link = {0};
    scene_write(scene, NULL, &file);
    assert_contains(file.data, "a = 4deg\n");
    assert_contains(file.data, "r = 0.3 ");
    text_append(&link, "#");
    scene_write_link(scene, &link);
    assert_ok(scene_read(file.data, "again.ini", &again[0], &error));
    assert_ok(pnd_scene_open(link.data, &again[1], &error));
    for (int i = 0; i < 2; i++) {
        double rate;
        assert_false(scene_differs(scene, again[i], ~0U));
        assert_ok(pnd_scene_get(again[i], "rate.a", &rate, &error));
        assert_near(rate, TAU, 1e-15);
        pnd_scene_free(again[i]);
    }
    assert_fails(scene_assign(scene, "start.a=1", &error), PND_BAD_VALUE, "write 1deg");
    assert_fails(scene_assign(scene, "param.k=3 furlongs", &error), PND_BAD_VALUE, "furlongs");
    assert_fails(scene_assign(scene, "param.rst=1", &error), PND_UNKNOWN_KEY, "param.rest");
    pnd_scene_free(scene);
    text_free(&file);
    text_free(&link);
}

TEST(powers_and_tanh_are_right_to_the_last_places) {
    for (int i = 1; i < 4000; i++) {
        double x = exp(0.0131 * (i - 2000)), exponent = 25 * sin(i), small = (i % 2 ? -x : x);
        assert_near(own_pow(x, exponent) / pow(x, exponent), 1, 4.5e-16);
        assert_near(own_tanh(small) / tanh(small), 1, 7e-16);
    }
    assert_true(own_pow(-2, 3) == -8 && isnan(own_pow(-2, 0.5)) && own_pow(0, 2) == 0 && isinf(own_pow(0, -1)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_mean_what_they_do_on_paper),
        cmocka_unit_test(mistakes_in_a_formula_have_a_line_a_mark_and_a_cure),
        cmocka_unit_test(mistakes_in_a_scene_have_a_line_and_a_cure),
        cmocka_unit_test(size_and_depth_have_stated_limits),
        cmocka_unit_test(shared_subformulas_stay_shared),
        cmocka_unit_test(an_exponent_follows_its_parameter),
        cmocka_unit_test(angles_keep_their_units_through_files_and_links),
        cmocka_unit_test(powers_and_tanh_are_right_to_the_last_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
