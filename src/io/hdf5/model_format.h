/* The layout of a model file, which docs/files.md describes. One row of a table is enough to have a
 * member of glc_family_model written, read and validated. */
#ifndef GLC_IO_HDF5_MODEL_FORMAT_H
#define GLC_IO_HDF5_MODEL_FORMAT_H

#include "io/model_label.h"
#include "solve/model.h"

/* The groups: families/NAME/shape, families/NAME/lesson and families/NAME/lesson/regimes/0, ... */
#define GLC_NETWORK_GROUP "network"
#define GLC_CHECKPOINT_GROUP "checkpoint"
#define GLC_FAMILIES_GROUP "families"
#define GLC_SHAPE_GROUP "shape"
#define GLC_LESSON_GROUP "lesson"
#define GLC_REGIMES_GROUP "regimes"

/* An attribute of a family's group: a member of glc_matrix_key, from 0 to `most`. */
typedef struct glc_key_field {
    const char *name;
    size_t offset;
    double most;
} glc_key_field;

typedef enum glc_item_type { GLC_ITEM_DOUBLE, GLC_ITEM_INT, GLC_ITEM_BYTE } glc_item_type;

typedef enum glc_extent {
    GLC_SCALAR,
    GLC_PER_ROW,
    GLC_PER_COL,
    GLC_PER_REDUCED_COL,
    GLC_PER_REDUCED_VARIABLE,
    GLC_PER_FEATURE,
    GLC_FEATURE_LIMIT
} glc_extent;

typedef enum glc_holding {
    GLC_IN_PLACE,
    GLC_POINTED_TO,
    GLC_OPTIONAL, /* pointed to, and NULL where the file lacks it */
    GLC_STACK     /* the same, for a table of up to GLC_MOST_SAMPLES rows of that extent */
} glc_holding;

/* A dataset. */
typedef struct glc_model_field {
    const char *name;
    size_t offset, stride; /* in glc_family_model, and from one regime's to the next */
    glc_item_type type;
    glc_holding holding;
    glc_extent extent;
    /* If not 0, the offset of an int32_t that counts a stack's rows, or the items of a list, whose
     * `extent` is then only the most. */
    size_t length_offset;
    double low, high; /* NaN is allowed too, unless `low` is 0 */
} glc_model_field;

/* Each ends with a row whose name is NULL, and is read in its order. */
extern const glc_key_field glc_key_fields[];
extern const glc_model_field glc_shape_fields[], glc_lesson_fields[], glc_regime_fields[];

/* Where one of a field's offsets lies for a regime, counted from the start of the model. */
static inline size_t glc_field_place(const glc_model_field *field, size_t offset, int regime)
{
    return offset + (size_t)regime * field->stride;
}

int64_t glc_extent_length(glc_extent extent, glc_matrix_key key, const glc_lesson *lesson);

#endif
