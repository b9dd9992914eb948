#include "picture/svg.h"

#include <math.h>

/* Hundredths of a logical pixel are finer than any printer. */
static double rounded(double position) {
    return rint(100 * fmin(fmax(position, -1e6), 1e6)) / 100 + 0.0;
}

static void write_paint(FILE *file, const char *property, colour ink) {
    fprintf(file, " %s=\"#%06x\"", property, ink >> 8);
    if ((ink & 0xFF) != 0xFF)
        fprintf(file, " %s-opacity=\"%.3g\"", property, (ink & 0xFF) / 255.0);
}

static void write_area(FILE *file, box area) {
    fprintf(file, " x=\"%.9g\" y=\"%.9g\" width=\"%.9g\" height=\"%.9g\"", rounded(area.x), rounded(area.y),
            rounded(area.width), rounded(area.height));
}

/* A dot is a line of no length. Translucent dots go one by one, so that they add up. */
static void write_points(FILE *file, const shape *item, const point *points) {
    bool dots = item->kind == SHAPE_DOTS || item->count == 1;
    uint32_t batch = !dots ? item->count : (item->colour & 0xFF) == 0xFF ? DOTS_A_STROKE : 1;
    fprintf(file, "<%s stroke-width=\"%.4g\"", batch < item->count ? "g" : "path", item->size);
    write_paint(file, "stroke", item->colour);
    fputs(item->flags & SHAPE_FLAT_ENDS ? " stroke-linecap=\"butt\"" : "", file);
    for (uint32_t i = 0; i < item->count; i++) {
        if (i % batch == 0)
            fprintf(file, "%s d=\"", batch >= item->count ? "" : i ? "\"/>\n<path" : "><path");
        fprintf(file, "%c%.9g %.9g%s", dots || i == 0 ? 'M' : 'L', rounded(points[i].x), rounded(points[i].y),
                dots ? "h0" : "");
    }
    fputs(batch < item->count ? "\"/></g>\n" : "\"/>\n", file);
}

/* An outline lies inside the box. */
static void write_box(FILE *file, const shape *item) {
    box area = item->area;
    float half = fminf(area.width, area.height) / 2;
    if (!(half > 0))
        return;
    float inset = item->outline > 0 && item->outline < half ? item->outline / 2 : 0;
    fputs("<rect", file);
    write_area(file, (box){area.x + inset, area.y + inset, area.width - 2 * inset, area.height - 2 * inset});
    if (item->size > inset)
        fprintf(file, " rx=\"%.9g\"", rounded(fminf(item->size, half) - inset));
    write_paint(file, inset > 0 ? "stroke" : "fill", item->colour);
    if (inset > 0)
        fprintf(file, " stroke-width=\"%.4g\"", item->outline);
    fputs("/>\n", file);
}

static void write_text(FILE *file, const shape *item, const char *string) {
    fprintf(file, "<text transform=\"translate(%.9g %.9g)%s\" y=\"%.4g\" font-size=\"%.4g\"%s%s%s",
            rounded(item->area.x), rounded(item->area.y), item->flags & SHAPE_UPWARD ? " rotate(-90)" : "",
            TEXT_DROP * item->size, item->size,
            item->flags & SHAPE_RIGHT     ? " text-anchor=\"end\""
            : item->flags & SHAPE_CENTRED ? " text-anchor=\"middle\""
                                          : "",
            item->flags & SHAPE_BOLD ? " font-weight=\"bold\"" : "",
            item->flags & SHAPE_MONO ? " font-family=\"DejaVu Sans Mono, monospace\"" : "");
    write_paint(file, "fill", item->colour);
    fputc('>', file);
    for (unsigned code; (code = utf8_next(&string));) {
        char bytes[4];
        if (code == '<' || code == '>' || code == '&')
            fprintf(file, "&#%u;", code);
        else if (code != 0xFFFE && code != 0xFFFF) /* which XML forbids */
            fwrite(bytes, 1, (size_t)utf8_encode(code, bytes), file);
    }
    fputs("</text>\n", file);
}

static bool write_image(FILE *file, box area, shape_image image, png_encoder *encode) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    text png = {0};
    bool encoded = encode(image, &png) && !png.failed;
    fputs("<image", file);
    write_area(file, area);
    fputs(" preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" "
          "xlink:href=\"data:image/png;base64,",
          file);
    for (size_t at = 0; at < png.size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < png.size ? (uint8_t)png.data[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= png.size ? digits[bits >> (18 - 6 * i) & 63] : '=', file);
    }
    fputs("\"/>\n", file);
    text_free(&png);
    return encoded;
}

static void write_clip(FILE *file, box area, uint32_t id) {
    fputs("</g>", file);
    if (area.width > 0) {
        fprintf(file, "<clipPath id=\"clip%u\"><rect", id);
        write_area(file, area);
        fprintf(file, "/></clipPath><g clip-path=\"url(#clip%u)\">\n", id);
    } else {
        fputs("<g>\n", file);
    }
}

pnd_status svg_write(FILE *file, const shapes *list, int width, int height, double scale, png_encoder *encode,
                     pnd_error *error) {
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
            "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%dpx\" height=\"%dpx\" viewBox=\"0 0 %.9g %.9g\" "
            "fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" "
            "font-family=\"DejaVu Sans, Verdana, sans-serif\"><g>\n",
            width, height, width / scale, height / scale);
    if (list->background & 0xFF)
        write_box(file, &(shape){.colour = list->background,
                                 .area = {0, 0, (float)(width / scale), (float)(height / scale)}});
    bool whole = !list->failed;
    for (uint32_t i = 0; i < list->count && whole; i++) {
        const shape *item = &list->items[i];
        if (item->kind == SHAPE_CLIP)
            write_clip(file, item->area, i);
        else if (item->kind == SHAPE_BOX)
            write_box(file, item);
        else if (item->kind == SHAPE_IMAGE)
            whole = write_image(file, item->area, list->images[item->first], encode);
        else if (item->kind == SHAPE_TEXT && item->size > 0)
            write_text(file, item, list->strings.data + item->first);
        else if (item->count > 0 && item->size > 0)
            write_points(file, item, list->points + item->first);
    }
    fputs("</g></svg>\n", file);
    return whole ? PND_OK : FAIL_NO_MEMORY(error);
}
