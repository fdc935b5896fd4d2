/* The attributes of a file or a group, which tell how it was made, as text. */
#ifndef GLC_IO_HDF5_ANNOTATIONS_H
#define GLC_IO_HDF5_ANNOTATIONS_H

#include "base/pool.h"

/* In a results file: what `solve --json` prints. */
#define GLC_SUMMARY_ATTRIBUTE "summary"

typedef struct glc_annotation {
    const char *name, *text;
    struct glc_annotation *next;
} glc_annotation;

/* Lists, by name, those that are one string or one number. */
glc_code glc_annotations_read(int64_t owner, glc_pool *pool, glc_annotation **first,
                              glc_error *err);

/* NULL if there is none of that name. */
const char *glc_annotation_text(const glc_annotation *first, const char *name);

#endif
