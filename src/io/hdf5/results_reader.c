#include "io/hdf5/results_reader.h"

#include <inttypes.h>
#include <string.h>

#include "base/format.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/file.h"
#include "io/hdf5/names.h"
#include "io/hdf5/row_reader.h"

struct witness_reader {
    glc_row_reader rows, instances;
    int64_t next; /* the first row that no block has taken */
};

struct glc_stored_data {
    const char *place; /* the file and the group, for messages */
    glc_group group;
    glc_sources sources;
    glc_row_reader field[GLC_FIELDS];
    struct witness_reader witness[GLC_WITNESSES];
};

static glc_code in_place(const glc_stored *stored, glc_code st, glc_error *err)
{
    if (st != GLC_OK)
        glc_add_context(err, "%s", stored->data->place);
    return st;
}

/* Opening */

static glc_code read_kept(const glc_group *group, glc_field field, const glc_array *vectors,
                          glc_pool *pool, glc_kept *kept, glc_error *err)
{
    GLC_H5_LOCAL type = H5Dget_type(vectors->id);
    GLC_LOCAL_ARRAY list = {0};
    int32_t *index = NULL;
    if (vectors->shape.cols > INT32_MAX)
        return GLC_WRONG_SHAPE(vectors, err, "narrower");
    GLC_PASS(glc_array_find(group, glc_index_name(field), GLC_NUMBERS, &list, err));
    if (list.id) {
        GLC_PASS(glc_array_expect(&list, glc_vector_shape(vectors->shape.cols), err));
        GLC_PASS(glc_read_indices(&list, 0, INT32_MAX, pool, &index, err));
    }
    *kept = (glc_kept){{(int32_t)vectors->shape.cols, index}, H5Tget_size(type) < sizeof(double)};
    return GLC_OK;
}

static glc_code open_witness(const glc_group *group, glc_witness_names names,
                             struct witness_reader *reader, glc_error *err)
{
    glc_array *rows = &reader->rows.array, *instances = &reader->instances.array;
    GLC_PASS(glc_array_find(group, names.rows, GLC_NUMBERS, rows, err));
    if (!rows->id)
        return GLC_OK;
    GLC_PASS(glc_array_open(group, names.instances, GLC_NUMBERS, instances, err));
    return glc_array_expect(instances, glc_vector_shape(rows->shape.rows), err);
}

static glc_code open_stored(const glc_group *group, glc_pool *pool, glc_stored *stored,
                            glc_error *err)
{
    glc_row_reader *field = stored->data->field;
    for (glc_field f = 0; f < GLC_FIELDS; f++) {
        glc_array *array = &field[f].array;
        if ((f == GLC_FIELD_NEWTON_STEPS || f == GLC_FIELD_PIVOTS) &&
            !glc_group_has(group, glc_field_name(f)))
            continue;
        GLC_PASS(glc_array_open(group, glc_field_name(f), GLC_NUMBERS, array, err));
        stored->count = field[GLC_FIELD_STATUS].array.shape.rows;
        GLC_PASS(glc_array_expect(array,
                                  f < GLC_FIELD_X
                                      ? glc_vector_shape(stored->count)
                                      : glc_table_shape(stored->count, array->shape.cols),
                                  err));
    }
    for (glc_witness w = 0; w < GLC_WITNESSES; w++)
        GLC_PASS(open_witness(group, glc_names_of(w), &stored->data->witness[w], err));
    glc_trimming *trimming = &stored->trimming;
    GLC_PASS(read_kept(group, GLC_FIELD_X, &field[GLC_FIELD_X].array, pool, &trimming->x, err));
    return read_kept(group, GLC_FIELD_Y, &field[GLC_FIELD_Y].array, pool, &trimming->y, err);
}

glc_code glc_stored_open(const glc_results_file *file, const char *name, glc_stored *stored,
                         glc_error *err)
{
    GLC_H5_TURN;
    glc_pool *pool = &stored->pool;
    const bool at_root = !*file->name[0];
    struct glc_stored_data *data = stored->data = GLC_NEW(pool, struct glc_stored_data, 1);
    const char *place = glc_format_text(pool, at_root ? "%s" : "%s: group '%s'", file->path, name);
    GLC_PASS(glc_pool_status(pool, err));
    stored->name = at_root ? "" : name;
    data->place = place;
    data->group.sources = &data->sources;
    const glc_group root = {file->handle, &data->sources};
    if (!at_root && !glc_group_has(&root, name))
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s has no group '%s'", file->path, name);
    glc_code st = glc_group_open(&root, at_root ? "/" : name, &data->group.id, err);
    if (st == GLC_OK)
        st = open_stored(&data->group, pool, stored, err);
    return in_place(stored, st, err);
}

void glc_stored_close(glc_stored *stored)
{
    GLC_H5_TURN;
    struct glc_stored_data *data = stored->data;
    if (data) {
        for (glc_field f = 0; f < GLC_FIELDS; f++)
            glc_row_reader_release(&data->field[f]);
        for (glc_witness w = 0; w < GLC_WITNESSES; w++) {
            glc_row_reader_release(&data->witness[w].rows);
            glc_row_reader_release(&data->witness[w].instances);
        }
        glc_h5_close(&data->group.id);
        glc_sources_release(&data->sources);
    }
    glc_pool_release(&stored->pool);
    *stored = (glc_stored){0};
}

/* Matching an input */

static glc_code match_vectors(const glc_stored *stored, glc_field field, glc_selection kept,
                              int32_t length, int64_t count, glc_error *err)
{
    for (int32_t k = 0; kept.index && k < kept.count; k++)
        if (kept.index[k] >= length)
            return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' holds %d, but the input has only %d entries",
                            glc_index_name(field), kept.index[k], length);
    return glc_array_expect(&stored->data->field[field].array,
                            glc_table_shape(count, kept.index ? kept.count : length), err);
}

static glc_code match(const glc_stored *stored, const glc_sparse *a, int64_t count, glc_error *err)
{
    GLC_PASS(match_vectors(stored, GLC_FIELD_X, stored->trimming.x.entries, a->cols, count, err));
    GLC_PASS(match_vectors(stored, GLC_FIELD_Y, stored->trimming.y.entries, a->rows, count, err));
    for (glc_witness w = 0; w < GLC_WITNESSES; w++) {
        const glc_array *rows = &stored->data->witness[w].rows.array;
        const glc_array_shape shape = glc_table_shape(rows->shape.rows, glc_witness_length(w, a));
        if (rows->id)
            GLC_PASS(glc_array_expect(rows, shape, err));
    }
    return GLC_OK;
}

glc_code glc_stored_match(const glc_stored *stored, const glc_sparse *a, int64_t count,
                          glc_error *err)
{
    return in_place(stored, match(stored, a, count, err), err);
}

static glc_code match_names(const glc_group *group, const char *member, int32_t count,
                            char *const *given, glc_error *err)
{
    glc_pool pool = {0};
    char **names = NULL;
    glc_code st = given ? glc_names_read(group, member, count, &pool, &names, err) : GLC_OK;
    for (int32_t k = 0; st == GLC_OK && names && k < count; k++)
        if (strcmp(names[k], given[k]) != 0)
            st = GLC_FAIL(err, GLC_BAD_INPUT, "'%s'[%d] is '%s', but the input has '%s' there",
                          member, k, names[k], given[k]);
    glc_pool_release(&pool);
    return st;
}

glc_code glc_stored_match_names(const glc_stored *stored, const glc_family *family, glc_error *err)
{
    GLC_H5_TURN;
    const glc_group *group = &stored->data->group;
    glc_code st = match_names(group, "row_names", family->a.rows, family->row_names, err);
    if (st == GLC_OK)
        st = match_names(group, "col_names", family->a.cols, family->col_names, err);
    return in_place(stored, st, err);
}

/* Names and rows */

glc_code glc_stored_name(const glc_stored *stored, const char *member, int64_t index,
                         glc_pool *pool, const char **name, glc_error *err)
{
    GLC_H5_TURN;
    return in_place(stored, glc_name_read(&stored->data->group, member, index, pool, name, err),
                    err);
}

static glc_code read_binding(const glc_group *group, glc_pool *pool, glc_stored_rows *rows,
                             glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    double total = 0;
    GLC_PASS(glc_array_find(group, GLC_BINDING_NAME, GLC_NUMBERS, &array, err));
    if (!array.id)
        return GLC_OK;
    if (array.shape.rank != 1 || array.shape.rows > INT32_MAX)
        return GLC_WRONG_SHAPE(&array, err, "[m]");
    GLC_PASS(glc_attribute_numbers(array.id, GLC_BINDING_TOTAL_NAME, 1, &total, err));
    rows->count = (int32_t)array.shape.rows;
    rows->binding_total = total > 0 && total < 1e15 ? (int64_t)total : 0;
    return glc_read_long_indices(&array, 0, rows->binding_total + 1, pool, &rows->binding, err);
}

static glc_code read_equalities(const glc_group *group, glc_pool *pool, glc_stored_rows *rows,
                                glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    int32_t *index;
    rows->is_equality = GLC_NEW(pool, bool, rows->count);
    GLC_PASS(glc_pool_status(pool, err));
    GLC_PASS(glc_array_find(group, GLC_EQUALITIES_NAME, GLC_NUMBERS, &array, err));
    if (!array.id || rows->count == 0)
        return GLC_OK;
    GLC_PASS(glc_array_expect(&array, glc_vector_shape(array.shape.rows), err));
    GLC_PASS(glc_read_indices(&array, 0, rows->count, pool, &index, err));
    for (int64_t k = 0; k < array.shape.rows; k++)
        rows->is_equality[index[k]] = true;
    return GLC_OK;
}

static glc_code read_rows(const glc_stored *stored, glc_pool *pool, glc_stored_rows *rows,
                          glc_error *err)
{
    const glc_selection kept = stored->trimming.y.entries;
    const glc_array *rays = &stored->data->witness[GLC_FARKAS_RAY].rows.array;
    *rows = (glc_stored_rows){.count = kept.index ? (int32_t)(rays->shape.cols & INT32_MAX)
                                                  : kept.count};
    if (kept.index)
        GLC_PASS(read_binding(&stored->data->group, pool, rows, err));
    if (rays->id)
        GLC_PASS(glc_array_expect(rays, glc_table_shape(rays->shape.rows, rows->count), err));
    return read_equalities(&stored->data->group, pool, rows, err);
}

glc_code glc_stored_read_rows(const glc_stored *stored, glc_pool *pool, glc_stored_rows *rows,
                              glc_error *err)
{
    GLC_H5_TURN;
    return in_place(stored, read_rows(stored, pool, rows, err), err);
}

/* Blocks */

static glc_code read_into_pool(glc_row_reader *reader, int64_t first, int64_t count, glc_pool *pool,
                               double **values, glc_error *err)
{
    *values = GLC_NEW(pool, double, count * reader->array.shape.cols);
    GLC_PASS(glc_pool_status(pool, err));
    return glc_read_rows(reader, first, count, *values, err);
}

static glc_code read_fields(glc_stored *stored, glc_field from, glc_field end,
                            glc_stored_block *block, glc_error *err)
{
    GLC_H5_TURN;
    for (glc_field f = from; f < end; f++) {
        glc_row_reader *reader = &stored->data->field[f];
        if (reader->array.id)
            GLC_PASS(read_into_pool(reader, block->first, block->count, &block->pool,
                                    &block->field[f], err));
        else
            block->field[f] = GLC_NEW(&block->pool, double, block->count);
    }
    return glc_pool_status(&block->pool, err);
}

glc_code glc_stored_read(glc_stored *stored, int64_t first, int64_t capacity,
                         glc_stored_block *block, glc_error *err)
{
    const int64_t left = stored->count - first;
    glc_pool_release(&block->pool);
    *block = (glc_stored_block){.first = first, .count = left < capacity ? left : capacity};
    return in_place(stored, read_fields(stored, 0, GLC_FIELD_X, block, err), err);
}

static glc_code read_witnesses(struct witness_reader *reader, glc_stored_block *block,
                               const double ***by_instance, glc_error *err)
{
    const int64_t left = reader->rows.array.shape.rows - reader->next;
    const int64_t most = left < block->count ? left : block->count;
    double *instance, *rows;
    int64_t count = 0;
    *by_instance = GLC_NEW(&block->pool, const double *, block->count);
    GLC_PASS(read_into_pool(&reader->instances, reader->next, most, &block->pool, &instance, err));
    for (; count < most && instance[count] < (double)(block->first + block->count); count++)
        if (instance[count] < (count > 0 ? instance[count - 1] + 1 : (double)block->first))
            return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' must rise, but does not at entry %" PRId64,
                            reader->instances.array.name, reader->next + count);
    GLC_PASS(read_into_pool(&reader->rows, reader->next, count, &block->pool, &rows, err));
    for (int64_t k = 0; k < count; k++)
        (*by_instance)[(int64_t)instance[k] - block->first] =
            rows + k * reader->rows.array.shape.cols;
    reader->next += count;
    return GLC_OK;
}

glc_code glc_stored_read_points(glc_stored *stored, glc_stored_block *block, glc_error *err)
{
    return in_place(stored, read_fields(stored, GLC_FIELD_X, GLC_FIELDS, block, err), err);
}

glc_code glc_stored_read_vectors(glc_stored *stored, glc_stored_block *block, glc_error *err)
{
    GLC_H5_TURN;
    glc_code st = read_fields(stored, GLC_FIELD_X, GLC_FIELDS, block, err);
    for (glc_witness w = 0; st == GLC_OK && w < GLC_WITNESSES; w++)
        st = read_witnesses(&stored->data->witness[w], block, &block->witness[w], err);
    return in_place(stored, st, err);
}

glc_code glc_stored_read_duals(glc_stored *stored, glc_stored_block *block, glc_error *err)
{
    GLC_H5_TURN;
    const glc_witness w = GLC_FARKAS_RAY;
    glc_code st = read_witnesses(&stored->data->witness[w], block, &block->witness[w], err);
    if (st == GLC_OK && !stored->trimming.y.entries.index)
        st = read_fields(stored, GLC_FIELD_Y, GLC_FIELDS, block, err);
    return in_place(stored, st, err);
}
