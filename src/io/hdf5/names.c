#include "io/hdf5/names.h"

#include <string.h>

#include "base/memory.h"
#include "io/hdf5/attribute.h"

enum { STEP = 4096 }; /* strings read at a time */

/* Some consecutive strings of an array, in the array's own type. */
struct strings {
    hid_t type;
    int64_t count;
    char *bytes;
    glc_pool pool;
};

static glc_code read_strings(const glc_array *array, int64_t first, struct strings *strings,
                             glc_error *err)
{
    const double bytes = (double)strings->count * (double)H5Tget_size(strings->type);
    GLC_PASS(glc_check_memory(bytes, err, "reading '%s'", array->name));
    strings->bytes = glc_pool_alloc(&strings->pool, strings->count, H5Tget_size(strings->type));
    GLC_PASS(glc_pool_status(&strings->pool, err));
    return glc_array_read(array, (glc_slab){first, strings->count, 0, 1}, strings->type,
                          strings->bytes, err);
}

static void release_strings(struct strings *strings)
{
    GLC_H5_LOCAL space = H5Screate_simple(1, &(hsize_t){(hsize_t)strings->count}, NULL);
    if (strings->bytes && H5Tis_variable_str(strings->type) > 0)
        H5Dvlen_reclaim(strings->type, space, H5P_DEFAULT, strings->bytes);
    glc_pool_release(&strings->pool);
}

static const char *string_at(const struct strings *strings, size_t fixed_size, int64_t k)
{
    const char *text = fixed_size ? strings->bytes + k * fixed_size : ((char **)strings->bytes)[k];
    return text ? text : "";
}

/* They share one allocation, which a million of them repay. */
static glc_code read_texts(const glc_array *array, int64_t first, int64_t count, glc_pool *pool,
                           char **texts, glc_error *err)
{
    GLC_H5_LOCAL stored = H5Dget_type(array->id);
    const size_t size = H5Tget_size(stored) + 1, fixed = H5Tis_variable_str(stored) > 0 ? 0 : size;
    GLC_H5_LOCAL type = glc_c_string_type(stored, size);
    struct strings strings = {.type = type, .count = count};
    glc_code st = GLC_OK;
    int64_t bytes = 0;
    GLC_TRY(read_strings(array, first, &strings, err));
    for (int64_t k = 0; k < count; k++)
        bytes += (int64_t)strlen(string_at(&strings, fixed, k)) + 1;
    char *next = GLC_NEW(pool, char, bytes);
    GLC_TRY(glc_pool_status(pool, err));
    for (int64_t k = 0; k < count; k++) {
        texts[k] = next;
        next = stpcpy(next, string_at(&strings, fixed, k)) + 1;
    }
done:
    release_strings(&strings);
    return st;
}

glc_code glc_names_read(const glc_group *group, const char *member, int32_t count, glc_pool *pool,
                        char ***names, glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    GLC_PASS(glc_array_find(group, member, GLC_STRINGS, &array, err));
    if (!array.id)
        return GLC_OK;
    GLC_PASS(glc_array_expect(&array, glc_vector_shape(count), err));
    *names = GLC_NEW(pool, char *, count);
    GLC_PASS(glc_pool_status(pool, err));
    for (int64_t first = 0; first < count; first += STEP)
        GLC_PASS(read_texts(&array, first, count - first < STEP ? count - first : STEP, pool,
                            *names + first, err));
    return GLC_OK;
}

glc_code glc_name_read(const glc_group *group, const char *member, int64_t index, glc_pool *pool,
                       const char **name, glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    GLC_PASS(glc_array_find(group, member, GLC_STRINGS, &array, err));
    if (!array.id)
        return GLC_OK;
    if (array.shape.rank != 1 || index >= array.shape.rows)
        return GLC_WRONG_SHAPE(&array, err, "a list of more than %lld names", (long long)index);
    return read_texts(&array, index, 1, pool, (char **)name, err);
}

static glc_code copy_instance_names(const glc_array *from, hid_t group, glc_error *err)
{
    const int64_t count = from->shape.rows;
    GLC_H5_LOCAL stored = H5Dget_type(from->id);
    GLC_H5_LOCAL type = H5Tcopy(stored);
    GLC_LOCAL_ARRAY to = {0};
    glc_code st = glc_array_create(group, from->name, type, from->shape, &to, err);
    for (int64_t first = 0; st == GLC_OK && first < count; first += STEP) {
        struct strings strings = {.type = type,
                                  .count = count - first < STEP ? count - first : STEP};
        st = read_strings(from, first, &strings, err);
        if (st == GLC_OK)
            st = glc_array_write(&to, first, strings.count, type, strings.bytes, err);
        release_strings(&strings);
    }
    return st;
}

static glc_code save_names(hid_t group, const char *member, int64_t count, char *const *names,
                           glc_error *err)
{
    if (!names)
        return GLC_OK;
    GLC_H5_LOCAL type = glc_text_type();
    return glc_array_save(group, member, type, glc_vector_shape(count), (const void *)names, err);
}

glc_code glc_names_write(hid_t group, const glc_family *family, glc_error *err)
{
    const glc_array *instance_names = glc_instance_names(family);
    GLC_PASS(save_names(group, "row_names", family->a.rows, family->row_names, err));
    GLC_PASS(save_names(group, "col_names", family->a.cols, family->col_names, err));
    GLC_PASS(save_names(group, "names", family->count, family->instance_names, err));
    return instance_names ? copy_instance_names(instance_names, group, err) : GLC_OK;
}
