#include "io/hdf5/annotations.h"

#include <string.h>

#include "base/format.h"
#include "io/hdf5/attribute.h"

struct listing {
    glc_pool *pool;
    glc_annotation **end;
};

static const char *string_of(hid_t attribute, hid_t stored, glc_pool *pool)
{
    const size_t size = H5Tget_size(stored) + 1;
    GLC_H5_LOCAL type = glc_c_string_type(stored, size);
    char *text = NULL;
    if (H5Tis_variable_str(stored) == 0) {
        text = GLC_NEW(pool, char, (int64_t)size);
        return text && H5Aread(attribute, type, text) >= 0 ? text : NULL;
    }
    if (H5Aread(attribute, type, (void *)&text) < 0 || !text)
        return NULL;
    const char *copy = glc_pool_copy_text(pool, text);
    H5free_memory(text);
    return copy;
}

/* NULL if it is anything else. */
static const char *text_of(hid_t owner, const char *name, glc_pool *pool)
{
    GLC_H5_LOCAL attribute = H5Aopen(owner, name, H5P_DEFAULT);
    GLC_H5_LOCAL space = H5Aget_space(attribute);
    GLC_H5_LOCAL stored = H5Aget_type(attribute);
    double number;
    if (H5Sget_simple_extent_npoints(space) != 1)
        return NULL;
    if (H5Tget_class(stored) == H5T_STRING)
        return string_of(attribute, stored, pool);
    if (H5Aread(attribute, H5T_NATIVE_DOUBLE, &number) < 0)
        return NULL;
    return glc_format_text(pool, "%.15g", number);
}

static herr_t list_one(hid_t owner, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    struct listing *listing = context;
    const char *text = text_of(owner, name, listing->pool);
    glc_annotation *item = text ? GLC_NEW(listing->pool, glc_annotation, 1) : NULL;
    if (item) {
        *item = (glc_annotation){glc_pool_copy_text(listing->pool, name), text, NULL};
        *listing->end = item;
        listing->end = &item->next;
    }
    return 0;
}

glc_code glc_annotations_read(int64_t owner, glc_pool *pool, glc_annotation **first, glc_error *err)
{
    GLC_H5_TURN;
    struct listing listing = {pool, first};
    *first = NULL;
    if (H5Aiterate2(owner, H5_INDEX_NAME, H5_ITER_INC, NULL, list_one, &listing) < 0)
        return GLC_H5_FAIL(err, "cannot read its attributes");
    return glc_pool_status(pool, err);
}

const char *glc_annotation_text(const glc_annotation *first, const char *name)
{
    for (; first; first = first->next)
        if (strcmp(first->name, name) == 0)
            return first->text;
    return NULL;
}
