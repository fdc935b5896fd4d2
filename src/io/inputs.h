/* Opening batch files and models as families. */
#ifndef GLC_IO_INPUTS_H
#define GLC_IO_INPUTS_H

#include <limits.h>

#include "base/setting.h"
#include "io/sources.h"
#include "lp/family.h"

typedef enum glc_file_type {
    GLC_FILE_OTHER,
    GLC_FILE_HDF5,
    GLC_FILE_MPS,
    GLC_FILE_LP,
    GLC_FILE_CSV
} glc_file_type;

/* What the name of a file says of it. */
typedef struct glc_file_name {
    char stem[NAME_MAX + 1]; /* less the folder and the extensions */
    glc_file_type type;
    bool gzipped;
} glc_file_name;

glc_file_name glc_file_name_of(const char *path);

typedef enum glc_origin { GLC_MODEL_FILE, GLC_BATCH_ROOT, GLC_BATCH_GROUP } glc_origin;

typedef struct glc_input {
    glc_family *family; /* to take it over, set this to NULL */
    const char *name;   /* of its group, or of its file less the extensions */
    const char *path;
    const char *scenarios; /* the table that was applied to it, or NULL; borrowed */
    const char *note;      /* what the user should know about how it was read, or "" */
    glc_origin origin;
    int64_t instances, bytes; /* its count and, roughly, its memory; a catalogue sets them */
    void *findings;           /* whatever a catalogue's `vet` keeps of it */
    struct glc_input *next;
} glc_input;

/* Starts as {0}. */
typedef struct glc_inputs {
    glc_input *first, *last;
    int count;
    glc_sources sources; /* with every file that an input reaches by a link */
    /* Optional: a scenario table, which turns each family of one instance into one of its rows. */
    const char *scenarios;
    /* Optional: told of each input once it is appended. */
    glc_code (*appended)(void *context, glc_input *input, glc_error *err);
    void *context;
    glc_pool pool;
} glc_inputs;

/* The flag --scenarios. Its values are the member of that name, here or in a catalogue. */
extern const glc_setting glc_scenarios_flag[];

/* Appends the families of a batch file or a model: at least one. Threads may open models at once,
 * each into a list of its own. */
glc_code glc_inputs_open(glc_inputs *inputs, const char *path, glc_error *err);

/* Appends a family, copying the texts. The list owns the family, even on failure. */
glc_code glc_inputs_append(glc_inputs *inputs, const glc_input *input, glc_error *err);

/* False if it came through a pipe. */
bool glc_input_can_be_reopened(const glc_input *input);

/* Fails if there is a scenario table, and it cannot be read for more than one family. */
glc_code glc_scenarios_check_reuse(const char *scenarios, glc_error *err);

/* Fails if two families have one name, so that a results file could not tell them apart. */
glc_code glc_inputs_check_names(const glc_inputs *inputs, glc_error *err);

void glc_inputs_release(glc_inputs *inputs);

#endif
