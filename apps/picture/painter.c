/* Shapes onto a cairo surface: pixels, or a png or pdf file. */
#include "picture/strokes.h"
#include "picture/svg.h"

#include "numeric/elementary.h"

#include <cairo-pdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FARTHEST 1e6 /* pixels; cairo's fixed-point positions wrap round not far beyond */

typedef struct {
    cairo_t *cr;
    const shapes *list;
    double scale;
    strokes *pen; /* NULL for a pdf */
    bool failed;
} painter;

static void set_ink(cairo_t *cr, colour ink) {
    cairo_set_source_rgba(cr, (ink >> 24) / 255.0, ((ink >> 16) & 0xFF) / 255.0, ((ink >> 8) & 0xFF) / 255.0,
                          (ink & 0xFF) / 255.0);
}

static void trace_path(cairo_t *cr, const shape *path, const point *points) {
    cairo_set_line_cap(cr, path->flags & SHAPE_FLAT_ENDS ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
    cairo_move_to(cr, points[0].x, points[0].y);
    for (uint32_t i = path->count > 1; i < path->count; i++)
        cairo_line_to(cr, points[i].x, points[i].y);
    cairo_stroke(cr);
}

/* A line of no length is a disc, in a fifth of the bytes. Translucent dots go one by one, so that they add up. */
static void trace_dots(cairo_t *cr, const shape *dots, const point *points) {
    uint32_t batch = (dots->colour & 0xFF) == 0xFF ? DOTS_A_STROKE : 1;
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    for (uint32_t i = 0; i < dots->count; i++) {
        cairo_move_to(cr, points[i].x, points[i].y);
        cairo_line_to(cr, points[i].x, points[i].y);
        if ((i + 1) % batch == 0 || i + 1 == dots->count)
            cairo_stroke(cr);
    }
}

static void paint_points(painter *work, const shape *item) {
    if (item->count == 0 || !(item->size > 0))
        return;
    const point *points = work->list->points + item->first;
    if (!work->pen) {
        set_ink(work->cr, item->colour);
        cairo_set_line_width(work->cr, item->size);
        (item->kind == SHAPE_PATH ? trace_path : trace_dots)(work->cr, item, points);
        return;
    }
    if (item->kind == SHAPE_PATH)
        work->failed |= !strokes_path(work->pen, item, points);
    else
        strokes_dots(work->pen, item, points);
}

/* An outline lies inside the box. */
static void paint_box(cairo_t *cr, const shape *item) {
    box area = item->area;
    double half = fminf(area.width, area.height) / 2;
    bool outlined = item->outline > 0 && item->outline < half;
    double inset = outlined ? item->outline / 2 : 0, radius = fmin(item->size, half) - inset;
    double left = area.x + inset, top = area.y + inset;
    double right = area.x + area.width - inset, bottom = area.y + area.height - inset;
    if (!(half > 0))
        return;
    if (radius > 0) {
        cairo_new_sub_path(cr);
        cairo_arc(cr, right - radius, bottom - radius, radius, 0, PI / 2);
        cairo_arc(cr, left + radius, bottom - radius, radius, PI / 2, PI);
        cairo_arc(cr, left + radius, top + radius, radius, PI, 3 * PI / 2);
        cairo_arc(cr, right - radius, top + radius, radius, 3 * PI / 2, TAU);
        cairo_close_path(cr);
    } else {
        cairo_rectangle(cr, left, top, right - left, bottom - top);
    }
    cairo_set_line_width(cr, item->outline);
    (outlined ? cairo_stroke : cairo_fill)(cr);
}

static void paint_text(cairo_t *cr, const shape *item, const char *string) {
    if (!(item->size > 0))
        return;
    cairo_select_font_face(cr, item->flags & SHAPE_MONO ? "DejaVu Sans Mono" : "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           item->flags & SHAPE_BOLD ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, item->size);
    cairo_translate(cr, item->area.x, item->area.y);
    if (item->flags & SHAPE_UPWARD)
        cairo_transform(cr, &(cairo_matrix_t){.yx = -1, .xy = 1});
    cairo_text_extents_t extents;
    cairo_text_extents(cr, string, &extents);
    double before = item->flags & SHAPE_RIGHT ? 1 : item->flags & SHAPE_CENTRED ? 0.5 : 0;
    cairo_move_to(cr, -before * extents.x_advance, TEXT_DROP * item->size);
    cairo_show_text(cr, string);
    cairo_new_path(cr);
}

/* Its data are NULL when out of memory. */
static cairo_surface_t *surface_of_image(shape_image image) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, image.width, image.height);
    uint8_t *data = cairo_image_surface_get_data(surface);
    for (int y = 0; data && y < image.height; y++) {
        uint32_t *to = (uint32_t *)(data + (size_t)y * cairo_image_surface_get_stride(surface));
        const uint8_t *from = image.rgba + 4 * (size_t)y * image.width;
        for (int x = 0; x < image.width; x++, from += 4) {
            uint32_t alpha = from[3];
            to[x] = alpha << 24 | from[0] * alpha / 255 << 16 | from[1] * alpha / 255 << 8 | from[2] * alpha / 255;
        }
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

static void paint_image(painter *work, box area, shape_image image) {
    cairo_surface_t *surface = surface_of_image(image);
    work->failed |= !cairo_image_surface_get_data(surface);
    if (!work->failed && area.width > 0 && area.height > 0) {
        cairo_translate(work->cr, area.x, area.y);
        cairo_scale(work->cr, (double)area.width / image.width, (double)area.height / image.height);
        cairo_set_source_surface(work->cr, surface, 0, 0);
        cairo_pattern_set_filter(cairo_get_source(work->cr), CAIRO_FILTER_NEAREST);
        if (work->pen)
            cairo_pattern_set_extend(cairo_get_source(work->cr), CAIRO_EXTEND_PAD);
        cairo_rectangle(work->cr, 0, 0, image.width, image.height);
        cairo_fill(work->cr);
    }
    cairo_surface_destroy(surface);
}

static int nearest_pixel(double position, int count) {
    return (int)lrint(fmin(fmax(position, 0), count));
}

/* In pixels the clip has whole edges, so that cairo and the strokes agree on it. */
static void set_clip(painter *work, box area) {
    cairo_reset_clip(work->cr);
    if (work->pen) {
        const picture_canvas *canvas = work->pen->canvas;
        double x = area.x * work->scale - canvas->left, y = area.y * work->scale - canvas->top;
        pixel_bounds clip = {nearest_pixel(x, canvas->width), nearest_pixel(y, canvas->height),
                             nearest_pixel(x + area.width * work->scale, canvas->width),
                             nearest_pixel(y + area.height * work->scale, canvas->height)};
        clip = area.width > 0 ? clip : (pixel_bounds){0, 0, canvas->width, canvas->height};
        work->pen->clip = clip;
        cairo_save(work->cr);
        cairo_identity_matrix(work->cr);
        cairo_rectangle(work->cr, clip.left, clip.top, clip.right - clip.left, clip.bottom - clip.top);
        cairo_restore(work->cr);
        cairo_clip(work->cr);
    } else if (area.width > 0) {
        cairo_rectangle(work->cr, area.x, area.y, area.width, area.height);
        cairo_clip(work->cr);
    }
}

static void paint_area(painter *work, const shape *item) {
    box area = item->area;
    if (!((fabsf(area.x) + fabsf(area.y) + fabsf(area.width) + fabsf(area.height)) * work->scale < FARTHEST))
        return;
    cairo_t *cr = work->cr;
    if (work->pen)
        cairo_surface_mark_dirty(cairo_get_target(cr));
    cairo_save(cr);
    set_ink(cr, item->colour);
    if (work->pen && (item->flags & SHAPE_ADDITIVE))
        cairo_set_operator(cr, CAIRO_OPERATOR_ADD);
    if (item->kind == SHAPE_BOX)
        paint_box(cr, item);
    else if (item->kind == SHAPE_TEXT)
        paint_text(cr, item, work->list->strings.data + item->first);
    else
        paint_image(work, area, work->list->images[item->first]);
    cairo_restore(cr);
    cairo_surface_flush(cairo_get_target(cr));
}

/* Takes over the surface. */
static pnd_status paint_list(cairo_surface_t *surface, const shapes *list, double scale, strokes *pen,
                             pnd_error *error) {
    painter work = {cairo_create(surface), list, scale, pen, list->failed};
    cairo_t *cr = work.cr;
    if (!pen || !pen->canvas->over) {
        cairo_set_operator(cr, pen ? CAIRO_OPERATOR_SOURCE : CAIRO_OPERATOR_OVER);
        set_ink(cr, list->background);
        cairo_paint(cr);
        cairo_set_operator(cr, CAIRO_OPERATOR_OVER);
        cairo_surface_flush(surface);
    }
    if (pen)
        cairo_translate(cr, -pen->canvas->left, -pen->canvas->top);
    cairo_scale(cr, scale, scale);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);

    for (uint32_t i = 0; i < list->count && !work.failed; i++) {
        const shape *item = &list->items[i];
        if (item->kind == SHAPE_CLIP)
            set_clip(&work, item->area);
        else if (item->kind == SHAPE_PATH || item->kind == SHAPE_DOTS)
            paint_points(&work, item);
        else
            paint_area(&work, item);
    }
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (work.failed || status == CAIRO_STATUS_NO_MEMORY)
        return FAIL_NO_MEMORY(error);
    return status ? FAIL(error, PND_WRITE_FAILED, "the picture could not be drawn: %s", cairo_status_to_string(status))
                  : PND_OK;
}

static pnd_status check_size(int width, int height, pnd_error *error) {
    if (width < 1 || height < 1 || width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE)
        return FAIL(error, PND_TOO_LARGE, "a picture of %dx%d pixels cannot be drawn; each side may be 1 to %d", width,
                    height, PICTURE_MAX_SIDE);
    return PND_OK;
}

static void swap_red_and_blue(const picture_canvas *canvas) {
    uint8_t *end = canvas->pixels + 4 * (size_t)canvas->width * canvas->height;
    for (uint8_t *pixel = canvas->pixels; pixel < end; pixel += 4) {
        uint8_t first = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = first;
    }
}

static cairo_surface_t *surface_of(const picture_canvas *canvas) {
    return cairo_image_surface_create_for_data(canvas->pixels, CAIRO_FORMAT_ARGB32, canvas->width, canvas->height,
                                               4 * canvas->width);
}

pnd_status picture_paint(const shapes *list, const picture_canvas *canvas, pnd_error *error) {
    TRY(check_size(canvas->width, canvas->height, error));
    if (canvas->order == PIXELS_RGBA && canvas->over)
        swap_red_and_blue(canvas);
    strokes pen = {.canvas = canvas, .clip = {0, 0, canvas->width, canvas->height}};
    pnd_status status = paint_list(surface_of(canvas), list, canvas->scale, &pen, error);
    strokes_free(&pen);
    if (canvas->order == PIXELS_RGBA)
        swap_red_and_blue(canvas);
    return status;
}

/* A failed write is found afterwards by output_check, which knows its cause. */
static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned count) {
    fwrite(bytes, 1, count, file);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t append_bytes(void *png, const unsigned char *bytes, unsigned count) {
    text_append_bytes(png, bytes, count);
    return CAIRO_STATUS_SUCCESS;
}

static bool encode_png(shape_image image, text *png) {
    cairo_surface_t *surface = surface_of_image(image);
    bool encoded = cairo_surface_write_to_png_stream(surface, append_bytes, png) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return encoded;
}

static pnd_status write_png(FILE *file, const shapes *list, picture_canvas canvas, pnd_error *error) {
    canvas.pixels = malloc(4 * (size_t)canvas.width * canvas.height);
    pnd_status status = canvas.pixels ? picture_paint(list, &canvas, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK) {
        cairo_surface_t *surface = surface_of(&canvas);
        if (cairo_surface_write_to_png_stream(surface, write_bytes, file))
            status = FAIL_NO_MEMORY(error);
        cairo_surface_destroy(surface);
    }
    free(canvas.pixels);
    return status;
}

pnd_status picture_check_support(pnd_error *error) {
    (void)error;
    return PND_OK;
}

pnd_status picture_write(output *out, const shapes *list, int width, int height, double scale, pnd_error *error) {
    TRY(check_size(width, height, error));
    if (out->path && text_ends_fold(out->path, ".svg")) {
        TRY(svg_write(out->file, list, width, height, scale, encode_png, error));
    } else if (out->path && text_ends_fold(out->path, ".pdf")) {
        /* A logical pixel becomes a point, so that text has its usual size on paper. */
        TRY(paint_list(cairo_pdf_surface_create_for_stream(write_bytes, out->file, width / scale, height / scale), list,
                       1, NULL, error));
    } else {
        TRY(write_png(out->file, list, (picture_canvas){.width = width, .height = height, .scale = scale}, error));
    }
    return output_check(out, error);
}
