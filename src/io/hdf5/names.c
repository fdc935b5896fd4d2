#include "io/hdf5/names.h"

#include "io/hdf5/attribute.h"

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
    GLC_H5_LOCAL stored = H5Dget_type(array.id);
    const bool variable = H5Tis_variable_str(stored) > 0;
    const size_t size = H5Tget_size(stored) + 1;
    GLC_H5_LOCAL type = glc_c_string_type(stored, size);
    struct strings strings = {.type = type, .count = count};
    glc_code st = read_strings(&array, 0, &strings, err);
    for (int32_t k = 0; st == GLC_OK && k < count; k++) {
        const char *name = variable ? ((char **)strings.bytes)[k] : strings.bytes + k * size;
        (*names)[k] = glc_pool_copy_text(pool, name ? name : "");
    }
    release_strings(&strings);
    return st == GLC_OK ? glc_pool_status(pool, err) : st;
}

static glc_code copy_instance_names(const glc_array *from, hid_t group, glc_error *err)
{
    const int64_t step = 4096, count = from->shape.rows;
    GLC_H5_LOCAL stored = H5Dget_type(from->id);
    GLC_H5_LOCAL type = H5Tcopy(stored);
    GLC_LOCAL_ARRAY to = {0};
    glc_code st = glc_array_create(group, from->name, type, from->shape, &to, err);
    for (int64_t first = 0; st == GLC_OK && first < count; first += step) {
        struct strings strings = {.type = type,
                                  .count = count - first < step ? count - first : step};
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
