/* Measured files. A first line that starts with '@' is taken as the option `columns`. Each is read for one link and
 * for three, under options that vary with its size. */
#include "support/fuzz.h"

#include "fit/recording/recording.h"

#include <math.h>

static void check_promises(const recording *data) {
    insist(data->rows > 0 && data->channel_count > 0 && data->times[0] == 0 && data->account.size > 0);
    for (size_t row = 1; row < data->rows; row++)
        insist(isfinite(data->times[row]) && data->times[row] >= data->times[row - 1]);
    for (int i = 0; i < data->channel_count; i++) {
        insist(data->channels[i].variable >= 0 && data->channels[i].variable < 6);
        for (size_t row = 0; row < data->rows; row++)
            insist(!isinf(data->channels[i].values[row]));
    }
}

static void read_for(const char *scene_name, const uint8_t *data, size_t size) {
    text contents = {0};
    text_append_bytes(&contents, data, size);
    if (size > 0 && text_decode(&contents, "fuzz.csv", NULL) == PND_OK && contents.size > 0) {
        pnd_scene *scene;
        insist(pnd_scene_open(scene_name, &scene, NULL) == PND_OK);
        recording_options options = recording_defaults(scene);
        options.zero = size % 2 ? ZERO_AUTO : ZERO_UNSAID;
        options.run = (int)(size % 3);
        options.rate = size % 5 ? 0 : 30;
        options.from = size % 7 ? -INFINITY : 0.1;
        options.to = size % 11 > 1 ? INFINITY : 0.7;
        char *table = contents.data;
        if (*table == '@' && strchr(table, '\n'))
            options.columns = strsep(&table, "\n") + 1;
        recording read;
        pnd_error error = {0};
        if (recording_parse(table, "fuzz.csv", &options, &read, &error) == PND_OK)
            check_promises(&read);
        else
            insist(error.text[0]);
        recording_free(&read);
        pnd_scene_free(scene);
    }
    text_free(&contents);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_for("single", data, size);
    read_for("triple", data, size);
    return 0;
}
