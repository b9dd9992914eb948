/* How the cost of a film with a staying trail grows with its length. */
#include "bench.h"

#include "film/film.h"

/* As `render sketch --size 240 --fps 1 -o a.gif`. */
static void record(void *context) {
    film_settings settings = {.width = 240, .height = 240, .time = *(double *)context, .fps = 1, .threads = 1};
    pnd_error error;
    pnd_scene *scene;
    lab *source;
    output out;
    bench_require(pnd_scene_open("sketch", &scene, &error), &error);
    bench_require(lab_create(scene, "sketch", &(lab_host){.threads = 1}, &source, &error), &error);
    bench_require(output_open(&out, "/dev/null", &error), &error);
    bench_require(output_close(&out, film_record(source, &settings, gif_begin, &out, NULL, &error), &error), &error);
    lab_free(source);
    pnd_scene_free(scene);
}

int main(void) {
    double brief = bench_best(3, record, &(double){100}), tenfold = bench_best(3, record, &(double){1000});
    bench_table("A gif of `sketch`, 240 pixels square, at a frame a second");
    bench_figure("100 s", 1e3 * brief, "ms");
    bench_at_most("1,000 s", tenfold / brief, "× that", 12);
    return 0;
}
