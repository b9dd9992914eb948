#include "scene/instrument_keys.h"

#include "scene/key_rows.h"
#include "scene/shared_keys.h"

const key_group GROUP_SWEEP = {"Sweep", -10}; /* at the top, since it shows only while the sweep is on */

/* clang-format off */
const key_info KEY_VIEW_SPECTRUM[] = {{"view.spectrum", "Spectrum", "", "the spectrum of view.plot_y beside the scene, with its peaks",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(CHOICE), ONE_OF("off", "on")}};
const key_info KEY_VIEW_SWEEP[] = {{"view.sweep", "Sweep", "", "a measure against one key, beside the scene; a click on the curve sets that key",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(CHOICE), ONE_OF("off", "on")}};
const key_info KEY_VIEW_SWEEP_KEY[] = {{"view.sweep_key", "Vary", "", "the numeric key that the sweep varies; if empty, one that suits the scene",
    &GROUP_SWEEP, ROLE_VIEW, OF(TEXT)}};
const key_info KEY_VIEW_SWEEP_FROM[] = {{"view.sweep_from", "From", "", "that key's first value",
    &GROUP_SWEEP, ROLE_VIEW, NUMBER(ANY), RANGE(AUTO, NAN, -1e100, 1e100, 0, 0)}};
const key_info KEY_VIEW_SWEEP_TO[] = {{"view.sweep_to", "To", "", "that key's last value",
    &GROUP_SWEEP, ROLE_VIEW, NUMBER(ANY), RANGE(AUTO, NAN, -1e100, 1e100, 0, 0)}};
const key_info KEY_VIEW_SWEEP_MEASURE[] = {{"view.sweep_measure", "Measure", "", "what the sweep measures at each value",
    &GROUP_SWEEP, ROLE_VIEW, OF(CHOICE), ONE_OF("auto", "period", "amplitude", "min", "max", "mean", "final", "phase", "flip", "lyapunov", "balanced")}};
const key_info KEY_VIEW_SWEEP_OF[] = {{"view.sweep_of", "Of column", "", "the column that the sweep measures; if empty, the first angle or coordinate",
    &GROUP_SWEEP, ROLE_VIEW, OF(TEXT)}};
const key_info KEY_VIEW_SWEEP_SKIP[] = {{"view.sweep_skip", "Wait for", "s", "how long each of the sweep's runs settles before it is measured",
    &GROUP_SWEEP, ROLE_VIEW, NUMBER(TIME), RANGE(AUTO, NAN, 0, 1e9, 0, 200)}};
const key_info KEY_VIEW_SWEEP_TIME[] = {{"view.sweep_time", "Measure for", "s", "how long each of the sweep's runs is measured",
    &GROUP_SWEEP, ROLE_VIEW, NUMBER(TIME), RANGE(POSITIVE | LOG | AUTO, NAN, 0, 1e9, 1, 500)}};
/* clang-format on */
