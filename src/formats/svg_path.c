#include "formats/svg_path.h"

#include "base/number.h"
#include "formats/characters.h"
#include "formats/svg_reader.h"

#define CLOSING_GAP 2e-3 /* of an outline's size: what the rounding of relative coordinates may add up to */

typedef struct {
    svg_path_reader *in;
    outline_list *list;
    planar pen, first; /* `first` is where the subpath began */
    bool drawing;      /* whether the list's last outline is this subpath's */
    bool relative;     /* whether the latest edge was given so */
    outline_edge latest;
} plotter;

static pnd_status draw(plotter *path, outline_edge edge, planar to) {
    if (path->in->most_edges-- == 0)
        return PND_TOO_LARGE;
    if (!path->drawing)
        outlines_begin(path->list);
    edge.start = path->pen;
    outlines_add_edge(path->list, edge);
    path->drawing = true;
    path->latest = edge;
    path->pen = to;
    return path->list->failed ? FAIL_NO_MEMORY(path->in->error) : PND_OK;
}

static bool all_but_closes(const plotter *path) {
    const plane_outline *drawn = &path->list->at[path->list->count - 1];
    if (!path->in->rounded || !path->relative || outline_is_straight(drawn))
        return false;
    planar low, high;
    outline_bounds(drawn, &low, &high);
    return planar_length(planar_minus(path->pen, path->first)) <= CLOSING_GAP * planar_length(planar_minus(high, low));
}

static pnd_status end_subpath(plotter *path, bool asked_to_close) {
    if (path->drawing && !planar_equal(path->pen, path->first) && !all_but_closes(path)) {
        path->in->left_open |= !asked_to_close;
        TRY(draw(path, (outline_edge){.kind = EDGE_LINE}, path->first));
    }
    path->drawing = false;
    path->latest.kind = EDGE_LINE;
    path->pen = path->first;
    return PND_OK;
}

/* The first control point of a smooth curve mirrors the last of the one before, if that is of its kind. */
static planar mirrored_control(const plotter *path, edge_kind kind) {
    return path->latest.kind == kind
               ? planar_moved(path->pen, 1, planar_minus(path->pen, path->latest.control[kind == EDGE_CUBIC]))
               : path->pen;
}

/* An arc's two flags are one digit each, and need nothing after them. */
static pnd_status read_values(svg_path_reader *in, char command, int count, double *values) {
    for (int i = 0; i < count; i++) {
        const char *at = svg_after_gap(in->at);
        bool is_flag = count == 7 && (i == 3 || i == 4);
        values[i] = *at == '1';
        const char *end = !is_flag ? number_parse(at, &values[i]) : is_among(*at, "01") ? at + 1 : NULL;
        in->at = end ? end : at;
        if (!end && is_flag)
            return FAIL(in->error, PND_BAD_VALUE,
                        "%c takes two radii, a tilt, two flags of 0 or 1, and the end, as in %c 1 1 0 0 1 2 0", command,
                        command);
        if (!end)
            return FAIL(in->error, PND_BAD_VALUE, "%c takes %d number%s, and here has %d", command, count,
                        count == 1 ? "" : "s", i);
        if (!(fabs(values[i]) < 1e100))
            return FAIL(in->error, PND_BAD_VALUE, "%c has a number that is far too large", command);
    }
    return PND_OK;
}

static outline_edge edge_for(const plotter *path, char capital, const double *values, const planar points[2]) {
    switch (capital) {
    case 'C':
        return (outline_edge){.kind = EDGE_CUBIC, .control = {points[0], points[1]}};
    case 'S':
        return (outline_edge){.kind = EDGE_CUBIC, .control = {mirrored_control(path, EDGE_CUBIC), points[0]}};
    case 'Q':
        return (outline_edge){.kind = EDGE_QUADRATIC, .control = {points[0]}};
    case 'T':
        return (outline_edge){.kind = EDGE_QUADRATIC, .control = {mirrored_control(path, EDGE_QUADRATIC)}};
    default:
        if (capital != 'A' || values[0] == 0 || values[1] == 0)
            return (outline_edge){.kind = EDGE_LINE};
        return (outline_edge){.kind = EDGE_ARC,
                              .large = values[3] != 0,
                              .anticlockwise = values[4] != 0,
                              .radii = {fabs(values[0]), fabs(values[1])},
                              .tilt = values[2] + 0.0};
    }
}

static pnd_status obey(plotter *path, char command) {
    static const char commands[] = "MLHVCSQTA";
    static const int counts[] = {2, 2, 1, 1, 6, 4, 4, 2, 7};
    bool relative = command >= 'a';
    char capital = (char)(relative ? command - 'a' + 'A' : command);
    if (capital == 'Z')
        return end_subpath(path, true);
    if (!is_among(capital, commands))
        return FAIL(path->in->error, PND_BAD_VALUE, "a path goes on with one of M, L, H, V, A, Q, T, C, S and Z");
    double values[7] = {0};
    int count = counts[strchr(commands, capital) - commands];
    TRY(read_values(path->in, command, count, values));
    planar base = relative ? path->pen : (planar){0, 0};
    planar to = capital == 'H'   ? (planar){base.x + values[0], path->pen.y}
                : capital == 'V' ? (planar){path->pen.x, base.y + values[0]}
                                 : (planar){base.x + values[count - 2], base.y + values[count - 1]};
    if (capital == 'M') {
        TRY(end_subpath(path, false));
        path->pen = path->first = to;
        return PND_OK;
    }
    planar points[] = {{base.x + values[0], base.y + values[1]}, {base.x + values[2], base.y + values[3]}};
    path->relative = relative;
    return draw(path, edge_for(path, capital, values, points), to);
}

pnd_status svg_path_read(svg_path_reader *in, outline_list *list) {
    plotter path = {.in = in, .list = list};
    char command = '\0';
    for (in->at = svg_after_gap(in->at); !svg_value_ends(in->at); in->at = svg_after_gap(in->at)) {
        if (is_among(*in->at, "MLHVCSQTAZmlhvcsqtaz"))
            command = *in->at++;
        else if (is_among(command, "Zz") || is_letter(*in->at))
            command = '\0';
        TRY(obey(&path, command));
        if (is_among(command, "Mm")) /* further pairs are lines */
            command = command == 'M' ? 'L' : 'l';
    }
    return end_subpath(&path, false);
}

static void write_pair(planar pair, text *out) {
    text_append(out, " ");
    text_append_number(out, pair.x);
    text_append(out, " ");
    text_append_number(out, pair.y);
}

static void write_edge(const outline_edge *edge, planar end, text *out) {
    text_append(out, (const char *[]){[EDGE_LINE] = " L", " A", " Q", " C"}[edge->kind]);
    if (edge->kind == EDGE_ARC) {
        write_pair(edge->radii, out);
        text_append(out, " ");
        text_append_number(out, edge->tilt);
        write_pair((planar){edge->large, edge->anticlockwise}, out);
    }
    for (int i = 0; i < edge_control_count(edge); i++)
        write_pair(edge->control[i], out);
    write_pair(end, out);
}

void svg_path_write(const outline_list *list, text *out) {
    for (const plane_outline *of = list->at; of && of < list->at + list->count; of++) {
        text_append(out, of == list->at ? "M" : " M");
        write_pair(of->edges[0].start, out);
        for (int i = 0; i < of->count; i++) {
            const outline_edge *edge = &of->edges[i];
            planar end = outline_edge_end(of, i);
            if (i + 1 < of->count || edge->kind != EDGE_LINE || planar_equal(edge->start, end))
                write_edge(edge, end, out);
        }
        text_append(out, " Z");
    }
}
