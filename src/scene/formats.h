/* Scenes as INI files, as links, and built in. */
#pragma once

#include "scene/scene.h"

#define SCENE_FORMAT 1
#define LINK_FORMAT 2 /* has a last field, "end", so that a link that was cut short is known. Format 1 has none */
#define MAX_SCENE_BYTES ((size_t)16 << 20)

/* Reads INI text in UTF-8 into a new scene. `path` names it in messages, and other paths are relative to it. */
pnd_status scene_read(const char *contents, const char *path, pnd_scene **scene, pnd_error *error);

/* Appends the scene as a file that reads back to the same bits. Paths are written for a file at `path`, or as they
 * stand when it is NULL. A room is written as its vertices. */
void scene_write(const pnd_scene *scene, const char *path, text *out);
/* Appends one key's value as it would be typed. */
void scene_write_value(const pnd_scene *scene, key_ref key, text *out);

/* The same as a file has it, in quotes if need be. */
void scene_write_stored(const pnd_scene *scene, key_id id, const char *path, text *out);
/* As scene_write, with only the keys that are set. */
void scene_write_briefly(const pnd_scene *scene, text *out);
/* Appends `contents`, a file that the scene once came from, changed just where the scene now differs. Comments, layout
 * and units stay, and so does the file's theme. Where that cannot be done, this is scene_write_briefly. */
void scene_rewrite(const char *contents, const pnd_scene *scene, text *out);

/* Where a key stands in a file's text: its line, its value up to `end`, and its comment or else the line's end. */
typedef struct {
    const char *line, *value, *end, *comment;
} scene_entry;

/* `read` is what scene_read made of `contents`. All NULL if the file lacks the key. */
scene_entry scene_find_entry(const char *contents, const pnd_scene *read, key_id id);

/* A link is any address followed by '#' and a fragment such as v=2&chain.links=3&chain.angle=120deg&end. */
bool scene_is_link(const char *source);
pnd_status scene_read_link(const char *link, pnd_scene **scene, pnd_error *error);
/* Appends the fragment, without the '#'. */
void scene_write_link(const pnd_scene *scene, text *out);

/* What a link from the lab may carry besides the scene. Other readers pass over it. Start from {0}. */
typedef struct {
    text name;  /* of the scene that it is an edit of */
    text draft; /* an unfinished edit, in its system's words */
    text words; /* the scene as its author wrote it, with comments and perhaps a mistake */
} link_notes;

void link_notes_free(link_notes *notes);

/* The notes are the caller's to free, whatever the result. */
pnd_status scene_read_noted_link(const char *link, pnd_scene **scene, link_notes *notes, pnd_error *error);
/* An empty note is left out. */
void scene_write_noted_link(const pnd_scene *scene, const char *name, const char *draft, const char *words, text *out);

typedef struct {
    const char *name;
    const char *summary;    /* this and the next two are the file's first three comments */
    const char *topic;      /* "Chaos" */
    const char *suggestion; /* a sentence on what to try, which names no key */
    const char *contents;
} builtin_scene;

/* In the order that pickers show them. The scenes of a topic are adjacent. */
int builtin_scene_count(void);
const builtin_scene *builtin_scene_at(int index);
/* The scene of this name, and the name that a word may be a slip for. Both give NULL if there is none. */
const builtin_scene *builtin_scene_find(const char *name);
const char *builtin_scene_nearest(const char *word);
