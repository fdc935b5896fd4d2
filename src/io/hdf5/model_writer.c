#include "io/hdf5/model_writer.h"

#include <stdio.h>
#include <string.h>

#include "io/hdf5/array.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/file.h"
#include "io/hdf5/model_format.h"

glc_code glc_model_group_create(hid_t parent, const char *name, hid_t *group, glc_error *err)
{
    GLC_H5_LOCAL creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    *group = H5Gcreate2(parent, name, H5P_DEFAULT, creation, H5P_DEFAULT);
    return *group < 0 ? GLC_H5_FAIL(err, "group '%s'", name) : GLC_OK;
}

glc_code glc_model_writer_create(const char *path, const glc_provenance *record,
                                 glc_model_writer *writer, glc_error *err)
{
    GLC_H5_TURN;
    writer->path = path;
    GLC_PASS(glc_file_create_in_memory(path, GLC_MODEL_FORMAT, record, &writer->file, err));
    return glc_model_group_create(writer->file, GLC_FAMILIES_GROUP, &writer->families, err);
}

glc_code glc_model_writer_expect(const glc_model_writer *writer, const char *name, glc_error *err)
{
    GLC_H5_TURN;
    GLC_H5_LOCAL group = 0;
    return glc_model_group_create(writer->families, name, &group, err);
}

static glc_code copy_if_absent(hid_t from, hid_t to, const char *name, glc_error *err)
{
    if (H5Lexists(to, name, H5P_DEFAULT) > 0 ||
        H5Ocopy(from, name, to, name, H5P_DEFAULT, H5P_DEFAULT) >= 0)
        return GLC_OK;
    return GLC_H5_FAIL(err, "copying '%s' from the earlier model file", name);
}

glc_code glc_model_writer_inherit(const glc_model_writer *writer, const glc_model_file *older,
                                  const bool *superseded, glc_error *err)
{
    GLC_H5_TURN;
    GLC_H5_LOCAL families = H5Gopen2(older->handle, GLC_FAMILIES_GROUP, H5P_DEFAULT);
    glc_pool pool = {0};
    glc_members root;
    glc_code st = glc_group_list(&(glc_group){.id = older->handle}, &pool, &root, err);
    for (int k = 0; st == GLC_OK && k < root.count; k++)
        if (strcmp(root.name[k], GLC_CHECKPOINT_GROUP) != 0)
            st = copy_if_absent(older->handle, writer->file, root.name[k], err);
    for (int k = 0; st == GLC_OK && k < older->count; k++)
        if (!superseded || !superseded[k])
            st = copy_if_absent(families, writer->families, older->label[k].name, err);
    glc_pool_release(&pool);
    return st;
}

struct writing {
    glc_matrix_key key;
    glc_family_model model;
};

static glc_array_shape shape_of(const struct writing *writing, const glc_model_field *field,
                                int regime)
{
    const int64_t length = glc_extent_length(field->extent, writing->key, &writing->model.lesson);
    if (!field->length_offset)
        return (glc_array_shape){.rank = field->extent != GLC_SCALAR, .rows = length, .cols = 1};
    const int32_t count = *(const int32_t *)((const char *)&writing->model +
                                             glc_field_place(field, field->length_offset, regime));
    return field->holding == GLC_STACK ? glc_table_shape(count, length) : glc_vector_shape(count);
}

static glc_code write_field(const struct writing *writing, hid_t group,
                            const glc_model_field *field, int regime, glc_error *err)
{
    const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_INT32, H5T_NATIVE_UINT8};
    const glc_array_shape shape = shape_of(writing, field, regime);
    const void *items =
        (const char *)&writing->model + glc_field_place(field, field->offset, regime);
    if (field->holding != GLC_IN_PLACE)
        memcpy((void *)&items, items, sizeof items);
    if (!items || (field->holding == GLC_STACK && shape.rows == 0))
        return GLC_OK;
    return glc_array_save(group, field->name, types[field->type], shape, items, err);
}

static glc_code write_group(const struct writing *writing, hid_t parent, const char *name,
                            const glc_model_field *fields, int regime, hid_t *group, glc_error *err)
{
    GLC_PASS(glc_model_group_create(parent, name, group, err));
    for (const glc_model_field *field = fields; field->name; field++)
        GLC_PASS(write_field(writing, *group, field, regime, err));
    return GLC_OK;
}

static glc_code write_lesson(const struct writing *writing, hid_t family, glc_error *err)
{
    GLC_H5_LOCAL lesson = 0;
    GLC_H5_LOCAL regimes = 0;
    GLC_PASS(write_group(writing, family, GLC_LESSON_GROUP, glc_lesson_fields, 0, &lesson, err));
    GLC_PASS(glc_model_group_create(lesson, GLC_REGIMES_GROUP, &regimes, err));
    for (int r = 0; r < writing->model.lesson.sorter.regimes; r++) {
        GLC_H5_LOCAL regime = 0;
        char name[16];
        snprintf(name, sizeof name, "%d", r);
        GLC_PASS(write_group(writing, regimes, name, glc_regime_fields, r, &regime, err));
    }
    return GLC_OK;
}

glc_code glc_model_write(const glc_model_writer *writer, const char *name, glc_matrix_key key,
                         const glc_solver *solver, glc_error *err)
{
    GLC_H5_TURN;
    const struct writing writing = {key, glc_solver_model(solver)};
    const glc_family_model *model = &writing.model;
    GLC_H5_LOCAL shape = 0;
    GLC_H5_LOCAL family = H5Gopen2(writer->families, name, H5P_DEFAULT);
    if (family < 0)
        return GLC_H5_FAIL(err, "group '%s'", name);
    for (const glc_key_field *field = glc_key_fields; field->name; field++)
        GLC_PASS(glc_attribute_write(family, field->name, H5T_NATIVE_INT64, 1,
                                     (const char *)&key + field->offset, err));
    GLC_PASS(glc_attribute_write_fixed_text(family, "sense", glc_senses[model->sense], err));
    if (!model->shape.is_empty)
        GLC_PASS(write_group(&writing, family, GLC_SHAPE_GROUP, glc_shape_fields, 0, &shape, err));
    return model->lesson.sorter.regimes > 0 ? write_lesson(&writing, family, err) : GLC_OK;
}

glc_code glc_model_writer_finish(glc_model_writer *writer, glc_code written, glc_error *err)
{
    GLC_H5_TURN;
    glc_h5_close(&writer->families);
    if (written == GLC_OK)
        written = glc_file_store(writer->file, writer->path, err);
    return glc_file_finish(&writer->file, written, err);
}
