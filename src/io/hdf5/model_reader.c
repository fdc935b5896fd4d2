#include "io/hdf5/model_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "io/hdf5/array.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/file.h"
#include "io/hdf5/kind.h"
#include "io/hdf5/model_format.h"
#include "io/hdf5/net_file.h"

/* A group, with the way to it for messages. */
#define LOCAL_BRANCH __attribute__((cleanup(close_branch))) struct branch
struct branch {
    glc_group group;
    char path[512];
};

static void close_branch(struct branch *branch)
{
    glc_h5_close(&branch->group.id);
}

static glc_code blame(const struct branch *branch, glc_code st, glc_error *err)
{
    if (st != GLC_OK && *branch->path)
        glc_add_context(err, "group '%s'", branch->path + 1);
    return st;
}

static glc_code open_branch(const struct branch *parent, const char *name, struct branch *branch,
                            glc_error *err)
{
    branch->group.sources = parent->group.sources;
    snprintf(branch->path, sizeof branch->path, "%.255s/%.255s", parent->path, name);
    glc_code st = glc_group_open(&parent->group, name, &branch->group.id, err);
    if (st == GLC_OK && H5Iget_type(branch->group.id) != H5I_GROUP)
        st = GLC_FAIL(err, GLC_BAD_INPUT, "'%s' must be a group", name);
    return blame(parent, st, err);
}

static glc_code open_families(glc_model_file *file, struct branch *families, glc_error *err)
{
    const struct branch root = {{file->handle, &file->sources}, ""};
    return open_branch(&root, GLC_FAMILIES_GROUP, families, err);
}

/* Labels */

static glc_code read_label(hid_t group, glc_model_label *label, glc_error *err)
{
    for (const glc_key_field *field = glc_key_fields; field->name; field++) {
        double value = NAN;
        GLC_PASS(glc_attribute_numbers(group, field->name, 1, &value, err));
        if (!(value >= 0 && value <= field->most && value == floor(value)))
            return GLC_FAIL(err, GLC_BAD_INPUT,
                            "it needs an attribute '%s', a whole number from 0 to %.0f",
                            field->name, field->most);
        *(int64_t *)((char *)&label->key + field->offset) = (int64_t)value;
    }
    int sense = GLC_MINIMISE;
    GLC_PASS(glc_attribute_choice(group, "sense", glc_senses, &sense, err));
    label->sense = (glc_sense)sense;
    return GLC_OK;
}

static glc_code read_labels(glc_model_file *file, glc_error *err)
{
    LOCAL_BRANCH families = {0};
    glc_members members;
    GLC_PASS(open_families(file, &families, err));
    GLC_PASS(blame(&families, glc_group_list(&families.group, &file->pool, &members, err), err));
    file->label = GLC_NEW(&file->pool, glc_model_label, members.count);
    GLC_PASS(glc_pool_status(&file->pool, err));
    for (; file->count < members.count; file->count++) {
        LOCAL_BRANCH family = {0};
        glc_model_label *label = &file->label[file->count];
        label->name = members.name[file->count];
        GLC_PASS(open_branch(&families, label->name, &family, err));
        GLC_PASS(blame(&family, read_label(family.group.id, label, err), err));
    }
    return GLC_OK;
}

static glc_code open_root(glc_model_file *file, glc_error *err)
{
    if (!glc_is_hdf5(file->path))
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "this is not a model file, which is HDF5 and holds what a solver has "
                        "learned; or its start is cut off");
    GLC_PASS(glc_file_open(file->path, &file->handle, err));
    GLC_PASS(glc_file_refuse_others(file->handle, GLC_MODEL_FORMAT, err));
    const glc_group root = {file->handle, &file->sources};
    if (!glc_file_has_format(root.id, GLC_MODEL_FORMAT))
        return GLC_FAIL(err, GLC_BAD_INPUT, "this is %s",
                        glc_group_has(&root, "A")
                            ? "a batch file, not a model file"
                            : "not a model file: its attribute 'format' is not " GLC_MODEL_FORMAT);
    GLC_PASS(glc_net_read(file, err));
    return glc_group_has(&root, GLC_FAMILIES_GROUP) ? read_labels(file, err) : GLC_OK;
}

glc_code glc_model_file_open(const char *path, glc_model_file *file, glc_error *err)
{
    GLC_H5_TURN;
    file->path = path;
    GLC_PASS(glc_sources_add(&file->sources, path, err));
    const glc_code st = open_root(file, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", path);
    return st;
}

void glc_model_file_release(glc_model_file *file)
{
    if (file->handle > 0) {
        GLC_H5_TURN;
        glc_h5_close(&file->handle);
    }
    glc_net_release(&file->net);
    glc_sources_release(&file->sources);
    glc_pool_release(&file->pool);
    *file = (glc_model_file){0};
}

/* Datasets */

struct reading {
    glc_matrix_key key;
    glc_family_model *model;
    glc_pool *pool; /* takes the arrays */
    glc_pool scratch;
};

static glc_code check_length(const struct reading *reading, const glc_model_field *field,
                             int regime, const glc_array *array, glc_error *err)
{
    const glc_array_shape shape = array->shape;
    const int64_t length = glc_extent_length(field->extent, reading->key, &reading->model->lesson);
    if (field->extent == GLC_SCALAR)
        return glc_array_expect(array, (glc_array_shape){.rows = 1, .cols = 1}, err);
    if (!field->length_offset)
        return glc_array_expect(array, glc_vector_shape(length), err);
    if (field->holding == GLC_STACK &&
        (shape.rank != 2 || shape.cols != length || shape.rows > GLC_MOST_SAMPLES))
        return GLC_WRONG_SHAPE(array, err, "at most %d rows of %" PRId64, GLC_MOST_SAMPLES, length);
    if (field->holding != GLC_STACK && (shape.rank != 1 || shape.rows > length))
        return GLC_WRONG_SHAPE(array, err, "a list of at most %" PRId64, length);
    *(int32_t *)((char *)reading->model + glc_field_place(field, field->length_offset, regime)) =
        (int32_t)shape.rows;
    return GLC_OK;
}

static glc_code store(const glc_model_field *field, const double *values, int64_t count,
                      void *items, glc_error *err)
{
    for (int64_t k = 0; k < count; k++) {
        const double value = values[k];
        const bool in_range = value >= field->low && value <= field->high;
        if (field->type == GLC_ITEM_DOUBLE ? !in_range && !(isnan(value) && field->low != 0)
                                           : !in_range || value != floor(value))
            return GLC_FAIL(err, GLC_BAD_INPUT,
                            "'%s'[%" PRId64 "] is %g, but must be a%s number from %g to %g",
                            field->name, k, value, field->type == GLC_ITEM_DOUBLE ? "" : " whole",
                            field->low, field->high);
        if (field->type == GLC_ITEM_DOUBLE)
            ((double *)items)[k] = value;
        else if (field->type == GLC_ITEM_INT)
            ((int32_t *)items)[k] = (int32_t)value;
        else
            ((uint8_t *)items)[k] = (uint8_t)value;
    }
    return GLC_OK;
}

/* By way of doubles, since HDF5 would clip an integer that is out of range without a word. */
static glc_code read_field(struct reading *reading, const glc_group *group,
                           const glc_model_field *field, int regime, glc_error *err)
{
    static const size_t item_sizes[] = {sizeof(double), sizeof(int32_t), sizeof(uint8_t)};
    GLC_LOCAL_ARRAY array = {0};
    if (field->holding >= GLC_OPTIONAL && !glc_group_has(group, field->name))
        return GLC_OK;
    GLC_PASS(glc_array_open(group, field->name, GLC_NUMBERS, &array, err));
    GLC_PASS(check_length(reading, field, regime, &array, err));
    const int64_t count = array.shape.rows * array.shape.cols;
    void *member = (char *)reading->model + glc_field_place(field, field->offset, regime);
    void *items = member;
    if (field->holding != GLC_IN_PLACE) {
        items = glc_pool_alloc(reading->pool, count, item_sizes[field->type]);
        memcpy(member, (void *)&items, sizeof items);
    }
    glc_pool_release(&reading->scratch);
    double *values = GLC_NEW(&reading->scratch, double, count);
    GLC_PASS(glc_pool_status(reading->pool, err));
    GLC_PASS(glc_pool_status(&reading->scratch, err));
    const glc_slab whole = {0, array.shape.rows, 0, array.shape.cols};
    GLC_PASS(glc_array_read(&array, whole, H5T_NATIVE_DOUBLE, values, err));
    return store(field, values, count, items, err);
}

/* Opens the group and reads a table's datasets from it. Any other member is a later release's. */
static glc_code read_group(struct reading *reading, const struct branch *parent, const char *name,
                           const glc_model_field *fields, int regime, struct branch *branch,
                           glc_error *err)
{
    GLC_PASS(open_branch(parent, name, branch, err));
    for (const glc_model_field *field = fields; field->name; field++)
        GLC_PASS(blame(branch, read_field(reading, &branch->group, field, regime, err), err));
    return GLC_OK;
}

/* Models */

static glc_code check_features(const glc_sorter *sorter, glc_matrix_key key, glc_error *err)
{
    const glc_sparse sizes = {.rows = (int32_t)key.rows, .cols = (int32_t)key.cols};
    for (int32_t f = 0; f < sorter->features; f++) {
        const glc_part part = (glc_part)sorter->part[f];
        if (sorter->index[f] >= glc_part_length(part, &sizes))
            return GLC_FAIL(err, GLC_BAD_INPUT,
                            "'feature_index'[%d] is %d, but %s has only %d entries", f,
                            sorter->index[f], glc_part_name(part), glc_part_length(part, &sizes));
    }
    return GLC_OK;
}

static glc_code check_core(const glc_regime *regime, glc_error *err)
{
    if (!regime->core.status == !regime->cost && !regime->core.in_core == !regime->cost)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "it must have all of 'core_status', 'core_members' and 'core_cost', or none");
}

static glc_code count_regimes(const glc_group *regimes, int32_t *count, glc_error *err)
{
    H5G_info_t facts;
    if (H5Gget_info(regimes->id, &facts) < 0)
        return GLC_H5_FAIL(err, "cannot list the members");
    if (facts.nlinks < 1 || facts.nlinks > GLC_MOST_REGIMES)
        return GLC_FAIL(err, GLC_BAD_INPUT, "it has %.0f regimes, but must have from 1 to %d",
                        (double)facts.nlinks, GLC_MOST_REGIMES);
    *count = (int32_t)facts.nlinks;
    return GLC_OK;
}

static glc_code read_lesson(struct reading *reading, const struct branch *family, glc_error *err)
{
    glc_sorter *sorter = &reading->model->lesson.sorter;
    LOCAL_BRANCH lesson = {0};
    LOCAL_BRANCH regimes = {0};
    reading->pool = &reading->model->lesson.pool;
    GLC_PASS(read_group(reading, family, GLC_LESSON_GROUP, glc_lesson_fields, 0, &lesson, err));
    GLC_PASS(blame(&lesson, check_features(sorter, reading->key, err), err));
    GLC_PASS(open_branch(&lesson, GLC_REGIMES_GROUP, &regimes, err));
    GLC_PASS(blame(&regimes, count_regimes(&regimes.group, &sorter->regimes, err), err));
    for (int r = 0; r < sorter->regimes; r++) {
        LOCAL_BRANCH regime = {0};
        char name[16];
        snprintf(name, sizeof name, "%d", r);
        GLC_PASS(read_group(reading, &regimes, name, glc_regime_fields, r, &regime, err));
        GLC_PASS(blame(&regime, check_core(&reading->model->lesson.regime[r], err), err));
    }
    return GLC_OK;
}

static glc_code read_family(struct reading *reading, glc_model_file *file, const char *name,
                            glc_error *err)
{
    LOCAL_BRANCH families = {0};
    LOCAL_BRANCH family = {0};
    LOCAL_BRANCH shape = {0};
    GLC_PASS(open_families(file, &families, err));
    GLC_PASS(open_branch(&families, name, &family, err));
    reading->model->shape.is_empty = !glc_group_has(&family.group, GLC_SHAPE_GROUP);
    if (!reading->model->shape.is_empty)
        GLC_PASS(read_group(reading, &family, GLC_SHAPE_GROUP, glc_shape_fields, 0, &shape, err));
    if (glc_group_has(&family.group, GLC_LESSON_GROUP))
        GLC_PASS(read_lesson(reading, &family, err));
    return GLC_OK;
}

glc_code glc_model_read(glc_model_file *file, const glc_model_label *label, glc_family_model *model,
                        glc_error *err)
{
    GLC_H5_TURN;
    struct reading reading = {.key = label->key, .model = model, .pool = &model->pool};
    model->sense = label->sense;
    const glc_code st = read_family(&reading, file, label->name, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", file->path);
    glc_pool_release(&reading.scratch);
    return st;
}

glc_code glc_model_load(glc_model_file *file, const glc_model_label *label, glc_solver *solver,
                        glc_error *err)
{
    glc_family_model model = {0};
    glc_code st = glc_model_read(file, label, &model, err);
    if (st == GLC_OK)
        st = glc_solver_adopt(solver, &model, err);
    glc_family_model_release(&model);
    return st;
}
