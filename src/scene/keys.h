/* What a key is. The parser, the list of keys, the sliders, links and map axes all work from these rows. */
#pragma once

#include "base/error.h"

#define MAX_PARTS 1000
#define MAX_STATE_ITEMS (2 * MAX_PARTS + 2)
#define MAX_VERTICES 100000
#define MAX_DISCS 100000

typedef enum {
    FORM_NUMBER,
    FORM_INTEGER,
    FORM_PER_PART,   /* one number for each part, such as a link, or one for all */
    FORM_PER_STATE,  /* one number a state variable, or one for all */
    FORM_PER_SENSOR, /* one number for each of control.sensors, or one for all */
    FORM_POINTS,     /* an outline, as x y pairs */
    FORM_DISCS,      /* circles, each as x y and a radius */
    FORM_OUTLINES,   /* closed curves, in the grammar of an SVG path */
    FORM_CHOICE,
    FORM_LAW,  /* a choice, or the path of a C file */
    FORM_PATH, /* a file of outlines for another key */
    FORM_TEXT
} key_form;

/* Which unit suffixes a value may carry. */
typedef enum {
    QUANTITY_PLAIN,
    QUANTITY_LENGTH,
    QUANTITY_MASS,
    QUANTITY_TIME,
    QUANTITY_ANGLE,  /* must carry a unit, unless zero */
    QUANTITY_RATE,   /* rad/s when bare */
    QUANTITY_SPREAD, /* an angle or a length; rad or m when bare */
    QUANTITY_ANY     /* any of these; SI when bare */
} key_quantity;

enum {
    KEY_ABOVE_LOW = 1, /* `low` itself is refused */
    KEY_MAY_BE_INF = 2,
    KEY_MAY_BE_AUTO = 4, /* "auto" is stored as NaN */
    KEY_LOG_SLIDER = 8,
    KEY_DECLARED = 16 /* of a pattern: only a file or a link brings in a new name, so that a slip is caught */
};

/* What a key's value shapes. */
enum {
    ROLE_PLANT = 1, /* the equations of motion, but for the drive */
    ROLE_DRIVE = 2, /* forcing that is a given function of time */
    ROLE_MODEL = ROLE_PLANT | ROLE_DRIVE,
    ROLE_START = 4,    /* the state at t = 0 */
    ROLE_ENSEMBLE = 8, /* the copies, and how their starts differ */
    ROLE_LOOP = 16,    /* the control loop as it runs */
    ROLE_DESIGN = 32,  /* with the plant, the gains or the plan that a law works out beforehand */
    ROLE_SOLVER = 64,
    ROLE_VIEW = 128,
    ROLE_MOTION = ROLE_MODEL | ROLE_LOOP | ROLE_DESIGN | ROLE_SOLVER /* where a given state goes next */
};

/* A heading in the settings. The lowest rank is at the top. */
typedef struct {
    const char *title;
    int rank;
} key_group;

/* A key is the address of its row, which lasts as long as the program. */
typedef struct key_info key_info;
typedef const key_info *key_id;

struct key_info {
    const char *name;  /* "chain.mass"; in a pattern such as "body.NAME.x", the scene chooses the NAME */
    const char *label; /* "Mass"; a pattern's may hold NAME too */
    const char *unit;  /* "kg", or "" */
    const char *help;
    const key_group *group; /* NULL if the settings leave it out */
    unsigned roles;
    key_form form;
    key_quantity quantity;
    unsigned flags;
    double preset; /* the default; for a choice, its index */
    /* The value in effect, where that depends on other keys. `given` is NaN for "auto". */
    double (*resolve)(const pnd_scene *scene, int item, double given);
    double low, high;               /* what is accepted */
    double slider_low, slider_high; /* the useful range; equal where a slider makes no sense */
    const char *const *choices;     /* ends in NULL */
    const double *preset_points;    /* FORM_POINTS: the default, */
    int preset_count;               /* and how many pairs it has */
    key_id fills;                   /* FORM_PATH: the key that gets the file's outlines */
    key_id rival;                   /* FORM_POINTS and FORM_OUTLINES: the other way to give the same shape */
    key_id after;                   /* a key of an earlier table that this one is listed after, if any */
    key_id pattern;                 /* for a key that a scene has named: the row that it was made from, */
    const char *given_name;         /* and what stands for NAME */
    /* Where NAME may be an angle, the key has a second row for that, with its own units. See scene_key_form. */
    key_id as_angle, as_plain;
};

/* A key, and for a list one item (from 0) or all of them. */
#define KEY_ALL (-1)
typedef struct {
    key_id id;
    int item;
} key_ref;

#define KEY_NAME_SIZE 48

/* Reads "chain.mass", "chain.mass.2", or a name that fits any system's pattern; the same name gives the same key_id
 * every time. An unknown name is refused with the nearest known one. With a scene at hand, see scene_find_key. */
pnd_status key_find(const char *name, key_ref *key, pnd_error *error);
/* Writes the name that key_find reads, and returns it. */
const char *key_name(key_ref key, char out[KEY_NAME_SIZE]);
/* The key that a pattern has for this NAME. */
pnd_status key_from_pattern(key_id pattern, const char *given_name, key_id *id, pnd_error *error);
bool key_is_pattern(key_id id);

/* Goes through keys in the order that files list them: for (key_walk key = all_keys(); key_next(&key);) use(key.id); */
typedef struct {
    key_id id;
    const pnd_scene *scene;
    int row, slot;
    bool named_only;
} key_walk;

/* The rows of every system's tables, patterns included. */
static inline key_walk all_keys(void) {
    return (key_walk){0};
}

/* The keys that a scene's system uses, set or not. For its patterns come the keys that the scene has named, in the
 * order in which they were first set. */
static inline key_walk scene_keys(const pnd_scene *scene) {
    return (key_walk){.scene = scene};
}

/* Those named keys alone. */
static inline key_walk scene_named_keys(const pnd_scene *scene) {
    return (key_walk){.scene = scene, .named_only = true};
}

bool key_next(key_walk *walk);

/* One row for both forms of a key. */
static inline key_id key_plain(key_id id) {
    return id->as_plain ? id->as_plain : id;
}

static inline bool key_same(key_id a, key_id b) {
    return key_plain(a) == key_plain(b);
}

static inline bool key_is_list(key_id id) {
    return id->form == FORM_PER_PART || id->form == FORM_PER_STATE || id->form == FORM_PER_SENSOR;
}

static inline bool key_is_shape(key_id id) {
    return id->form == FORM_POINTS || id->form == FORM_DISCS || id->form == FORM_OUTLINES;
}

/* How many numbers make one of a key's points, or 0 if it is no list of them. */
static inline int key_point_size(key_id id) {
    return id->form == FORM_POINTS ? 2 : id->form == FORM_DISCS ? 3 : 0;
}

static inline bool key_is_numeric(key_id id) {
    return id->form == FORM_NUMBER || id->form == FORM_INTEGER || key_is_list(id);
}
