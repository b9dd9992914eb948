#include "formats/svg_path.h"
#include "scene/points.h"
#include "support/check.h"

#include <stdlib.h>

/* Every good sample below spells this room. */
static const double wanted[] = {0, 0, 4.5, 0, 4.5, 3, -1, 2};

/* With no name, the contents are a value of room.vertices. */
static pnd_status try_reading(const char *name, const char *contents, outline_list *list, pnd_error *error) {
    if (name)
        return points_read_file(scratch_file(name, contents), list, error);
    double *xy;
    int count;
    TRY(points_parse(contents, "room.vertices", &xy, &count, error));
    outlines_add_polygon(list, xy, count);
    free(xy);
    return PND_OK;
}

static void reads(const char *name, const char *contents) {
    pnd_error error;
    outline_list list = {0};
    if (try_reading(name, contents, &list, &error) != PND_OK)
        check_failed(__FILE__, __LINE__, "%s\n%s", contents, error.text);
    require(list.count == 1 && list.at->count == 4 && outline_is_straight(list.at));
    for (int i = 0; i < 4; i++) {
        planar vertex = list.at->edges[i].start;
        if (!(fabs(vertex.x - wanted[2 * i]) < 1e-14 && fabs(vertex.y - wanted[2 * i + 1]) < 1e-14))
            check_failed(__FILE__, __LINE__, "%s\nis misread at vertex %d", contents, i + 1);
    }
    outlines_free(&list);
}

static void reads_as(const char *name, const char *contents, const char *path) {
    pnd_error error;
    outline_list list = {0};
    text written = {0};
    assert_ok(try_reading(name, contents, &list, &error));
    svg_path_write(&list, &written);
    assert_string_equal(text_string(&written), path);
    text_free(&written);
    outlines_free(&list);
}

static void refuses(const char *name, const char *contents, const char *words) {
    pnd_error error = {0};
    outline_list list = {0};
    pnd_status status = try_reading(name, contents, &list, &error);
    outlines_free(&list);
    assert_contains(error.text, words);
    assert_true(status_blames_input(status));
}

TEST(a_value_in_its_usual_spellings) {
    reads(NULL, "0 0, 4.5 0, 4.5 3, -1 2");
    reads(NULL, "0,0 4.5,0 4.5,3 -1,2");
    reads(NULL, "0,0,4.5,0,4.5,3,-1,2");
    reads(NULL, " (0, 0), (4.5, 0), (4.5, 3), (-1, 2) ");
    reads(NULL, "[[0,0],[4.5,0],[4.5,3],[-1,2]]");
    reads(NULL, "0 0;\n9/2 0\n450 cm 3000mm, −1\u00a06 / 3,");
}

TEST(a_value_that_could_be_misread_is_refused) {
    refuses(NULL, "0 0, 4,5 0, 4,5 3, 0 3", "vertex 2 is not an x y pair");
    refuses(NULL, "0,5 0,5, 4,5 0,5, 4,5 3,5", "decimal points");
    refuses(NULL, "0 0, 4 0, 4", "vertex 3");
    refuses(NULL, "0 0 0, 4 0 0, 4 3 0, 0 3 0", "vertex 2");
    refuses(NULL, "0 0, 4 0, four 3", "four");
    refuses(NULL, "0 0, 4 0, 1e999 3", "finite");
    refuses(NULL, "0 0, 4 0", "at least 3");
}

TEST(tables_as_spreadsheets_and_scripts_save_them) {
    reads("a.csv", "0,0\n4.5,0\n4.5,3\n-1,2");
    reads("a.csv", "\xEF\xBB\xBFx,y\r\n0,0\r\n4.5,0\r\n\r\n4.5,3\r\n-1,2\r\n,\r\n");
    reads("a.csv", "sep=;\nMy room;;\nSurveyed;2024;5\n\nX;Y\n0;0\n4,5;0\n4,50;3\n−1;2\n");
    reads("a.tsv", "name\ty (cm)\tx [mm]\nA\t0\t0\nB\t0\t4500\n\"C\nD\"\t300\t4,500.0\nE\t200\t-1000\n");
    reads("a.csv", "\"x\",\"y\"\n\"0\",\"0\"\n\"4,5\",\"0\"\n\"4,5\",\"3\"\n\"-1\",\"2\"\n");
    reads("a.csv", ",0,1\n0,0,0\n1,4.5,0\n2,4.5,3\n3,-1,2\n");
    reads("a.csv", "east,north,up\n0,0,7\n4.5,0,7\n4.5,3,7\n-1,2,7\nTotal,8,5\n");
    reads("a.csv",
          "id,posX,posY,error in x\n,cm,cm,cm\n7,0,0,1\n3,450,0,1\n9,450,300,1\n1,-100,200,1\nMeasured by Ann\n");
    reads("a.txt", "# x y\n  0.0e+00   0\n  4.5e+00   0\n# the far wall\n  4,5 3\n -1 2\n");
    reads("a.csv", "x,y\n-,-\n0,0\n4.5,0\n4.5,3\n(1.00),2\n");
    reads("a.txt", "(0, 0)\n(4.5, 0)\n(4.5, 3)\n(-1, 2)\n");
    reads("a.txt", "y (cm) x (cm)\n0 0\n0 450\n300 450\n200 -100\n");
    reads("a.csv", "0,0;a;b;c;0,0\n4,5;a;b;c;0,0\n4,5;a;b;c;3,0\n-1,0;a;b;c;2,0\n");
    reads("a.csv", "0 m, 0 m\n450 cm, 0 m\n4.5 m, 3 m\n-1 m, 2 m\n");
}

TEST(a_bad_table_names_its_line) {
    refuses("b.csv", "x,y\n0,0\n4,O\n4,3\n0,3\n", "b.csv:3: y is \"O\"");
    refuses("b.csv", "0,\n4,0\n4,3\n0,3\n", "b.csv:1: y is missing");
    refuses("b.csv", "x,y\n0,0\n4,0\n#N/A,#N/A\n0,3\n", "b.csv:4: x is \"#N/A\"");
    refuses("b.csv", "x,y\n0,0\n4,5,0\n4,5,3\n0,3\n", "b.csv:3: this row has more numbers");
    refuses("b.csv", "x,y\n0,0\n\"4,500\",0\n0,3\n", "decimals or thousands");
    refuses("b.csv", "5,0,0\n9,4,0\n2,4,3\n", "names x and y");
    refuses("b.csv", "id,east,north\n1,n/a,0\n2,4,0\n3,4,3\n", "b.csv:2: x is \"n/a\"");
    refuses("b.csv", "hello\n", "no rows of x and y");
    refuses("b.csv", " \n", "empty");
}

TEST(a_table_gives_its_unit_in_many_places) {
    reads("a.csv", "x [µm],y (um)\n0,0\n4500000,0\n4500000,3000000\n-1000000,2000000\n");
    reads("a.csv", "x（dm）,y（ｄｍ）\n０,0\n４５,0\n45,30\n-10,20\n");
    reads("a.txt", "X Cm Y Cm\n0 0\n450 0\n450 300\n-100 200\n");
    reads("a.txt", " y_dm x_dm\n0 0 0\n1 0 45\n2 30 45\n3 20 -10\n");
    reads("a.txt", "note y_dm x_dm\n 0 0\n 0 45\n 30 45\n 20 -10\n");
    reads("a.txt", "y_dm  x_dm\n0  0\n0  45\n30  45\n20  -10\n");
    reads("a.csv", "x/dm;y in dm\n0;0\n45;0\n45;30\n-10;20\n");
    reads("a.csv", "# units: cm\n# ball radius 5 mm\nx,y\n0,0\n450,0\n450,300\n-100,200\n");
    reads("a.txt", "# units: cm\n0 0\n450 0\n450 300\n-100 200\n");
    reads("a.csv", "Units,cm\n0,0\n450,0\n450,300\n-100,200\n");
    reads("a.csv", "Hall (dm),\nx,y\n0,0\n45,0\n45,30\n-10,20\n");
    reads("a.csv", "x,y\n0,0\n45,0\n45,30\n-10,20\nAll sizes are in decimetres\n");
    reads("a.csv", "x,y,unit\n0,0,m\n450,0,cm\n45,30,dm\n-1,2,m\n");
    reads("a.txt", "0 cm 0 cm\n450 cm 0 cm\n450 cm 3 m\n-100 cm 200 cm\n");
    reads("a.csv", "Unit 5 lab, in pairs\nx (m),y\n0,0\n4.5,0\n4.5,3\n-1,2\n");
    reads("a.csv", "0,0\n4.5,0\n4.5,3\n-1,2\nx,y\n,Total\n");
    reads("a.csv", "0,0\n4.5,0\n4.5,3\n-1,2\nx,y\nTotal,8,5\n");
    reads("a.json", "{\"unit\": \"\\u00b5m\", \"holes\": [], \"points\": [0, 0, 4.5e6, 0, 4.5e6, 3e6, -1e6, 2e6]}");
    reads("a.json", "{\"vertices_dm\": [[0, 0], [45, 0], [45, 30], [-10, 20]]}");
}

TEST(what_would_change_a_table_is_refused_by_name) {
    refuses("b.csv", "x (cm),y\n0,0\n4,0\n4,3\n", "b.csv:1: \"x (cm)\" has a unit but \"y\" has none");
    refuses("b.csv", "x (cubit),y (cubit)\n0,0\n4,0\n4,3\n", "the unit \"cubit\"");
    refuses("b.csv", "x (10 cm),y (10 cm)\n0,0\n4,0\n4,3\n", "the unit \"10 cm\"");
    refuses("b.csv", "x,y\npx,px\n0,0\n4,0\n4,3\n", "the unit \"px\"");
    refuses("b.csv", "x,y\ncubit,cubit\n0,0\n4,0\n4,3\n", "the unit \"cubit\"");
    refuses("b.csv", "x,y\n# unit = cubit\n0,0\n4,0\n4,3\n", "b.csv:2: the unit \"cubit\"");
    refuses("b.csv", "# scale 1:50\nx,y\n0,0\n4,0\n4,3\n", "a scale");
    refuses("b.csv", "0,0\n4,0\n4,3\n0,3\ny,x\n", "b.csv:5: these headings differ");
    refuses("b.json", "{\"vertices\": [[0, 0], [9, 0], [0, 9]], \"scale\": 0.1}", "\"scale\"");
}

TEST(json_in_its_usual_shapes) {
    reads("a.json", "[[0, 0], [4.5, 0], [4.5, 3], [-1, 2]]");
    reads("a.json", "[0, 0, 4.5, 0, 4.5, 3, -1, 2]");
    reads("a.json", "{\"x\": [0, 4.5, 4.5, -1], \"y\": [0, 0, 3, 2]}");
    reads("a.json",
          "{\"name\": \"a \\\" [room\", \"path\": [[1, 1], [2, 2]], \"units\": \"cm\", // sizes\n"
          "\"room\": {\"vertices\": [{\"y\": 0, \"x\": 0}, {\"X\": \"450\", \"Y\": 0}, [450, 300], [-100, 200],]}}");
    reads("a.geojson", "{\"type\": \"Feature\", \"bbox\": [-1, 0, 4.5, 3], \"geometry\": {\"type\": \"Polygon\", "
                       "\"coordinates\": [[[0, 0, 9], [4.5, 0, 9], [4.5, 3, 9], [-1, 2, 9]]]}}");
    reads("a.jsonl", "{\"x\": 0, \"y\": 0}\n{\"x\": 4.5, \"y\": 0}\n{\"x\": 4.5, \"y\": 3}\n{\"x\": -1, \"y\": 2}\n");
}

TEST(bad_json_names_its_line) {
    refuses("b.json", "[[0, 0],\n[4, 0],\n[4, null]]", "b.json:3: vertex 3");
    refuses("b.json", "[[0, 0],\n[4, 0] [4, 3]]", "b.json:2: a comma");
    refuses("b.json", "[[0, 0], [4, 0],", "ends too soon");
    refuses("b.json", "{\"a\": [[0, 0], [9, 0], [0, 9]],\n\"b\": [[1, 1], [2, 1], [1, 2]]}", "b.json:2: a second list");
    refuses("b.json", "{\"x\": [0, 1, 2], \"y\": [0, 1]}", "every x needs a y");
    refuses("b.json", "{\"a\": 1}", "no list of points");
    char deep[200] = "";
    memset(deep, '[', sizeof deep - 1);
    refuses("b.json", deep, "nested");
}

TEST(drawings_as_editors_save_them) {
    reads("a.svg", "<svg><polygon points='0,0 4.5,0 4.5,-3 -1,-2'/></svg>");
    reads("a.svg", "<svg viewBox='-1 0 6 3'><rect width='6' height='3'/><circle r='1'/>"
                   "<polyline points='0 3&#10;4.5 3 4.5 0 -1 1'/></svg>");
    reads("a.svg", "<svg height=\"3px\"><path d=\"M0,3H4.5V0L-1,1Z\"/></svg>");
    reads("a.svg",
          "<?xml version=\"1.0\"?>\n<!-- <path d='M0 0C'/> -->\n<svg:svg\n width=\"210mm\" viewBox=\"0 0 210 297\">"
          "<defs><marker><path d=\"M0 0C1 1 2 2 3 3\"/></marker></defs>"
          "<g style=\"display:none\"><path d=\"M0 0h1v1z\"/></g><g transform=\"scale(7)\"></g>"
          "<g inkscape:label=\"a > b\" transform=\"translate(10,297) scale(.5)\">"
          "<path id=\"p\" inkscape:original-d=\"M0 0\" d=\"m-20-0 9 0v-6l-11,2z\"/></g></svg:svg>");
    reads("a.svg", "<svg><path d='M0 0h1v1z'/><polygon id='room' transform='matrix(1 0 0 -1 0 0) rotate(90 1 0)' "
                   "points='1,1 1,-3.5 4,-3.5 3,2'/></svg>");
    reads("a.svg", "<svg><polygon transform='skewX(45)' points='0,0 4.5,0 7.5,-3 1,-2'/></svg>");
}

#define HALF_ROOM "points='0,0 2.25,0 2.25,-1.5 -.5,-1'/>"

TEST(styles_hide_and_move_shapes) {
    reads(
        "a.svg",
        "<svg><path class='a b' d='M0 0h1v1z'/><polygon class='c' " HALF_ROOM
        "<style><![CDATA[ /* .c{display:none} */ @font-face{font-family:x} text tspan{display:none}\n"
        ".x, path.b { fill:red; display : none } polygon{transform:scale(3)} .c{transform:scale(2)} ]]></style></svg>");
    reads("a.svg",
          "<svg><style>#a{transform:scale(2)!important}</style><polygon id='a' style='transform:none' " HALF_ROOM
          "</svg>");
    reads("a.svg", "<svg><polygon transform='scale(9)' style=\"font-family:'A';transform:rotate(.5turn) scaleX(-2) "
                   "scaleY(-2)\" " HALF_ROOM "</svg>");
    reads("a.svg",
          "<svg><polygon style='transform-origin:1px 0;transform:translateX(1px) scale(2)' " HALF_ROOM "</svg>");
    reads("a.svg", "<svg><g visibility='hidden'><path d='M0 0h1v1z'/><polygon style='visibility:visible' "
                   "transform='scale(2)' " HALF_ROOM "</g></svg>");
}

TEST(lengths_and_inner_viewports_are_followed) {
    reads("a.svg", "<svg height='1in'><path d='M0,96H4.5V93L-1,94Z'/></svg>");
    reads("a.svg", "<svg viewBox='0 0 8 4'><svg x='-25%' width='8' height='4' viewBox='-1 -2 4 2'><polygon " HALF_ROOM
                   "</svg></svg>");
    reads("a.svg",
          "<svg><svg x='-1' y='-2' width='4' height='2' viewBox='0 -1 1 1'><polygon " HALF_ROOM "</svg></svg>");
    reads("a.svg",
          "<svg><svg width='2' height='1' viewBox='0 0 1 1' preserveAspectRatio='xMaxYMin slice'><polygon " HALF_ROOM
          "</svg></svg>");
    reads("a.svg", "<svg><path d='M 7 7 M 0 0 L 4.5 0 L 4.5 -3 L -1 -2 Z M 0 0 '/></svg>");
    reads_as("a.svg", "<svg><rect width='1in' height='36pt'/></svg>", "M 0 -48 L 96 -48 L 96 0 L 0 0 Z");
}

TEST(what_would_change_a_drawing_is_refused_by_name) {
    refuses("b.svg", "<svg><style>\ng > polygon{display:none}</style><polygon " HALF_ROOM "</svg>",
            "b.svg:2: the room depends on a style rule");
    refuses("b.svg", "<svg><style>@media print{*{display:none}}</style><polygon " HALF_ROOM "</svg>", "a condition");
    refuses("b.svg", "<svg><style>@import url(a.css);</style><polygon " HALF_ROOM "</svg>", "@import");
    refuses("b.svg", "<svg><polygon style='rotate:9deg' " HALF_ROOM "</svg>", "rotate");
    refuses("b.svg", "<svg><polygon transform='scale(2)' transform-origin='center' " HALF_ROOM "</svg>",
            "transform-origin");
    refuses("b.svg", "<svg><g style='transform:translate(50%)'><polygon " HALF_ROOM "</g></svg>",
            "a transform that cannot");
    refuses("b.svg", "<svg><rect width='4em' height='3'/></svg>", "unit");
    refuses("b.svg", "<svg><rect width='4' height='3' style='width:5px'/></svg>", "in a style");
    refuses("b.svg", "<svg><rect width='4' height='3'/><use href='#a'/></svg>", "a use of another");
    refuses("b.svg", "<svg><rect width='4' height='3'/><line/><line/><line/></svg>", "separate line elements");
}

TEST(every_kind_of_shape_is_a_room) {
    reads_as("a.svg", "<svg viewBox='0 0 9 9'><rect x='1' y='2' width='4' height='3' ry='0'/></svg>",
             "M 1 4 L 5 4 L 5 7 L 1 7 Z");
    reads_as("a.svg", "<svg height='2'><rect width='4' height='2' rx='1'/></svg>",
             "M 0 1 A 1 1 0 0 1 1 0 L 3 0 A 1 1 0 0 1 4 1 A 1 1 0 0 1 3 2 L 1 2 A 1 1 0 0 1 0 1 Z");
    reads_as("a.svg", "<svg height='4'><rect width='4' height='4' rx='9' ry='1'/></svg>",
             "M 0 1 A 2 1 0 0 1 2 0 A 2 1 0 0 1 4 1 L 4 3 A 2 1 0 0 1 2 4 A 2 1 0 0 1 0 3 Z");
    reads_as("a.svg", "<svg><circle cx='1' r='3' transform='rotate(90) scale(2)'/></svg>",
             "M 0 -8 A 6 6 0 0 0 0 4 A 6 6 0 0 0 0 -8 Z");
    reads_as("a.svg", "<svg><circle r='1' transform='scale(2 1)'/></svg>", "M 2 0 A 2 1 0 0 0 -2 0 A 2 1 0 0 0 2 0 Z");
    reads_as("a.svg", "<svg><ellipse rx='2' ry='1' transform='scale(1 2)'/></svg>",
             "M 2 0 A 2 2 0 0 0 -2 0 A 2 2 0 0 0 2 0 Z");
    reads_as("a.svg", "<svg><path d='m0 0q1 1 2 0t2 0c1-1 1-2 0-3s-3-1-4 0a2 2 0 000 3z'/></svg>",
             "M 0 0 Q 1 -1 2 0 Q 3 1 4 0 C 5 1 5 2 4 3 C 3 4 1 4 0 3 A 2 2 0 0 1 0 0 Z");
    /* Rounded relative steps leave a gap that is no wall. */
    reads_as("a.svg", "<svg><path d='m0 0h4c0-3-4-3-4.001.001z'/></svg>", "M 0 0 L 4 0 C 4 3 0 3 0 0 Z");
}

#define HOLED "M 0 0 L 9 0 L 0 9 Z M 1 1 L 2 1 L 1 2 Z"
#define OUTER "[[0, 0], [9, 0], [0, 9]]"

TEST(an_outline_inside_the_room_is_an_obstacle) {
    reads_as("a.csv", "x,y\n0,0\n9,0\n0,9\n\nx,y\n1,1\n2,1\n1,2\n", HOLED);
    reads_as("a.csv", "Pillar\nx (cm);y (cm)\n100;100\n200;100\n100;200\n\nHall\nx (cm);y (cm)\n0;0\n900;0\n0;900\n",
             HOLED);
    reads_as("a.json", "{\"room\": " OUTER ", \"holes\": [[[1, 1], [2, 1], [1, 2]], {\"x\": 2, \"y\": 4, \"r\": 1}]}",
             HOLED " M 3 4 A 1 1 0 0 1 1 4 A 1 1 0 0 1 3 4 Z");
    reads_as("a.txt", "0 0\n9 0\n0 9\n\n1 1\n2 1\n1 2\n", HOLED);
    reads_as("a.csv", "x,y\n0,0\n9,0\n0,9\nPillar\n1,1\n2,1\n1,2\n", HOLED);
    reads_as("a.csv", "x,y\n0,0\n9,0\n0,9\n0,0\n1,1\n2,1\n1,2\n1,1\n", HOLED);
    reads_as("a.csv", "0,0\n2,0\n3,1\n\n3,2\n1,3\n0,2\n", "M 0 0 L 2 0 L 3 1 L 3 2 L 1 3 L 0 2 Z"); /* mere spacing */
    reads_as("a.geojson",
             "{\"features\": [{\"coordinates\": [[[1, 1], [2, 1], [1, 2]]]}, {\"coordinates\": [" OUTER "]}]}", HOLED);
    reads_as("a.geojson",
             "{\"features\": [{\"geometry\": {\"type\": \"Point\", \"coordinates\": [3, 3]}}, "
             "{\"geometry\": {\"coordinates\": [" OUTER ", [[1, 1], [2, 1], [1, 2]]]}}]}",
             HOLED);
    reads_as("a.json", "{\"holes\": [[[1, 1], [2, 1], [1, 2]]], \"vertices\": " OUTER "}", HOLED);
    reads_as("a.json", "{\"room\": " OUTER ", \"obstacles\": [{\"name\": \"a\", \"points\": [1, 1, 2, 1, 1, 2]}]}",
             HOLED);
    reads_as("a.json", "{\"exterior\": " OUTER ", \"interiors\": [{\"x\": [1, 2, 1], \"y\": [1, 1, 2]}]}", HOLED);
    reads_as("a.geojson",
             "{\"type\": \"MultiPolygon\", \"coordinates\": [[[[0, 0], [9, 0], [0, 9], [0, 0]], "
             "[[1, 1], [2, 1], [1, 2], [1, 1]]]]}",
             HOLED);
    reads_as("a.json", "{\"room\": " OUTER ", \"obstacles\": [{\"x\": 2, \"y\": 3, \"r\": 1}]}",
             "M 0 0 L 9 0 L 0 9 Z M 3 3 A 1 1 0 0 1 1 3 A 1 1 0 0 1 3 3 Z");
    reads_as("a.svg", "<svg><path d='M1-1h1l-1-1zM0 0h9L0-9z'/><circle r='1'/><rect width='1' height='1'/></svg>",
             HOLED);
    reads_as("a.svg", "<svg><path d='M0 0h9L0-9z'/><polygon points='1 -1 2 -1 1 -2'/></svg>", HOLED);
    refuses("b.json", "{\"room\": " OUTER ",\n\"holes\": [{\"kind\": \"pillar\"}]}", "b.json:2: this obstacle");
    refuses("b.csv", "x,y\n0,0\n9,0\n0,9\n\nx,y\n1,1\n2,1\n", "each outline needs at least 3");
}

TEST(shapes_that_are_no_obstacles_are_refused_by_name) {
    refuses("b.svg", "<svg><path d='M0 0h9v9z'/>\n<path d='M20 1h1v1z'/></svg>", "b.svg:2: there is a second shape");
    refuses("b.svg", "<svg><path d='M0 0h9v9z'/>\n<path d='M2 1h1v1'/></svg>", "b.svg:2: there is a second shape");
    refuses("b.svg",
            "<svg viewBox='0 0 9 9'><rect width='9' height='9'/><rect x='1' y='1' width='4' height='3'/></svg>",
            "background");
    refuses("b.svg", "<svg>\n<path d='M0 0L4 0\nc1 1 2 2 0z'/></svg>", "b.svg:3: c takes 6 numbers, and here has 5");
    refuses("b.svg", "<svg><circle r='0'/></svg>", "needs a radius");
    refuses("b.svg", "<svg><text>hi</text></svg>", "no polygon");
}

TEST(the_vertex_limit_allows_a_closing_repeat_and_no_more) {
    text value = {0};
    for (int i = 0; i < MAX_VERTICES; i++)
        text_printf(&value, "%d %d\n", i, i % 2);
    text_append(&value, "0 0\n");
    double *xy;
    int count;
    require(points_parse(value.data, "room.vertices", &xy, &count, NULL) == PND_OK && count == MAX_VERTICES);
    free(xy);
    text_append(&value, "5 5\n");
    refuses(NULL, value.data, "at most 100000 vertices");
    refuses("big.csv", value.data, "at most 100000 vertices");
    text_free(&value);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_in_its_usual_spellings),
        cmocka_unit_test(a_value_that_could_be_misread_is_refused),
        cmocka_unit_test(tables_as_spreadsheets_and_scripts_save_them),
        cmocka_unit_test(a_bad_table_names_its_line),
        cmocka_unit_test(json_in_its_usual_shapes),
        cmocka_unit_test(bad_json_names_its_line),
        cmocka_unit_test(drawings_as_editors_save_them),
        cmocka_unit_test(a_table_gives_its_unit_in_many_places),
        cmocka_unit_test(what_would_change_a_table_is_refused_by_name),
        cmocka_unit_test(styles_hide_and_move_shapes),
        cmocka_unit_test(lengths_and_inner_viewports_are_followed),
        cmocka_unit_test(what_would_change_a_drawing_is_refused_by_name),
        cmocka_unit_test(every_kind_of_shape_is_a_room),
        cmocka_unit_test(an_outline_inside_the_room_is_an_obstacle),
        cmocka_unit_test(shapes_that_are_no_obstacles_are_refused_by_name),
        cmocka_unit_test(the_vertex_limit_allows_a_closing_repeat_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
