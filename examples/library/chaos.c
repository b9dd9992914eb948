#include <pendula/pendula.h>
#include <stdio.h>

int main(void) {
    pnd_error error;
    pnd_scene *scene = NULL;
    pnd_options *options = NULL;
    pnd_result *found = NULL;
    int failed = pnd_scene_open("double", &scene, &error) || pnd_options_create(&options, &error) ||
                 pnd_options_set(options, "time", "5min", &error) || pnd_lyapunov(scene, options, &found, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.text);
    else
        printf("%.17g 1/s. %s\n", pnd_result_numbers(found, "exponents", NULL)[0], pnd_result_text(found, "verdict"));
    pnd_result_free(found);
    pnd_options_free(options);
    pnd_scene_free(scene);
    return failed;
}
