#include "io/hdf5/results_frame.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/bytes.h"
#include "io/hdf5/annotations.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/file.h"
#include "io/hdf5/names.h"

static glc_code open_group(const glc_frame *frame, const glc_results_layout *layout, hid_t *group,
                           glc_error *err)
{
    const char *name = layout->group ? layout->group : "/";
    *group = H5Gopen2(frame->file, name, H5P_DEFAULT);
    return *group < 0 ? GLC_H5_FAIL(err, "group '%s'", name) : GLC_OK;
}

static glc_code make_room(hid_t group, const char *name, hid_t type, glc_array_shape shape,
                          int64_t *place, glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    GLC_PASS(glc_array_create(group, name, type, shape, &array, err));
    const bool is_empty = shape.rows == 0 || shape.cols == 0;
    *place = is_empty ? 0 : (int64_t)H5Dget_offset(array.id);
    return *place < 0 ? GLC_H5_FAIL(err, "finding the place of '%s'", name) : GLC_OK;
}

/* Fields */

static hid_t make_status_type(void)
{
    hid_t type = H5Tenum_create(H5T_NATIVE_UINT8);
    for (glc_status status = GLC_OPTIMAL; status <= GLC_INVALID; status++)
        H5Tenum_insert(type, glc_status_name(status), &(uint8_t){(uint8_t)status});
    return type;
}

static glc_code lay_out_vectors(hid_t group, const glc_results_layout *layout, glc_field field,
                                glc_kept kept, glc_error *err)
{
    if (kept.entries.index)
        GLC_PASS(glc_array_save(group, glc_index_name(field), H5T_NATIVE_INT32,
                                glc_vector_shape(kept.entries.count), kept.entries.index, err));
    return make_room(
        group, glc_field_name(field), kept.rounded ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
        glc_table_shape(layout->count, kept.entries.count), &layout->places->field[field], err);
}

static glc_code lay_out(const glc_frame *frame, const glc_results_layout *layout, hid_t status_type,
                        glc_error *err)
{
    GLC_H5_LOCAL group = layout->group ? H5Gcreate2(frame->file, layout->group, H5P_DEFAULT,
                                                    H5P_DEFAULT, H5P_DEFAULT)
                                       : H5Gopen2(frame->file, "/", H5P_DEFAULT);
    if (group < 0)
        return GLC_H5_FAIL(err, "group '%s'", layout->group ? layout->group : "/");
    for (glc_field f = 0; f < GLC_FIELD_X; f++) {
        const hid_t number = f >= GLC_FIELD_ITERATIONS ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
        GLC_PASS(make_room(group, glc_field_name(f), f == GLC_FIELD_STATUS ? status_type : number,
                           glc_vector_shape(layout->count), &layout->places->field[f], err));
    }
    GLC_PASS(lay_out_vectors(group, layout, GLC_FIELD_X, layout->trimming.x, err));
    return lay_out_vectors(group, layout, GLC_FIELD_Y, layout->trimming.y, err);
}

glc_code glc_frame_create(glc_frame *frame, const char *path, const glc_provenance *record,
                          int count, const glc_results_layout *layout, glc_error *err)
{
    *frame = (glc_frame){.path = path, .count = count, .layout = layout};
    GLC_PASS(glc_file_create(path, GLC_RESULTS_FORMAT, record, &frame->file, err));
    GLC_H5_LOCAL status_type = make_status_type();
    for (int k = 0; k < count; k++)
        GLC_PASS(lay_out(frame, &layout[k], status_type, err));
    return GLC_OK;
}

/* Those of the first instance. */
static glc_code save_equalities(hid_t group, glc_family *family, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_block block = {0};
    GLC_TRY(glc_family_read(family, 0, 1, &block, err));
    const glc_instance lp = glc_block_instance(family, &block, 0);
    int32_t *index = GLC_NEW(&block.pool, int32_t, family->a.rows), count = 0;
    GLC_TRY(glc_pool_status(&block.pool, err));
    for (int32_t i = 0; i < family->a.rows; i++)
        if (lp.row_lower[i] == lp.row_upper[i])
            index[count++] = i;
    if (count > 0)
        st = glc_array_save(group, GLC_EQUALITIES_NAME, H5T_NATIVE_INT32, glc_vector_shape(count),
                            index, err);
done:
    glc_pool_release(&block.pool);
    return st;
}

glc_code glc_frame_label(const glc_frame *frame, int k, glc_family *family, glc_error *err)
{
    GLC_H5_TURN;
    GLC_H5_LOCAL group = 0;
    GLC_PASS(open_group(frame, &frame->layout[k], &group, err));
    GLC_PASS(glc_attribute_write_text(group, "sense", glc_senses[family->sense], err));
    GLC_PASS(save_equalities(group, family, err));
    return glc_names_write(group, family, err);
}

/* Witnesses */

static glc_code lay_out_witness(const glc_frame *frame, const glc_results_layout *layout,
                                glc_witness w, glc_error *err)
{
    const int64_t count = glc_witness_count(layout, w);
    GLC_H5_LOCAL group = 0;
    if (count == 0)
        return GLC_OK;
    GLC_PASS(open_group(frame, layout, &group, err));
    GLC_PASS(make_room(group, glc_names_of(w).rows, H5T_NATIVE_DOUBLE,
                       glc_table_shape(count, glc_witness_width(layout, w)),
                       &layout->places->witness[w], err));
    return make_room(group, glc_names_of(w).instances, H5T_NATIVE_INT64, glc_vector_shape(count),
                     &layout->places->witness_instance[w], err);
}

/* Closing */

static glc_code save_binding(const glc_frame *frame, const glc_results_layout *layout,
                             glc_error *err)
{
    GLC_H5_LOCAL group = 0;
    GLC_LOCAL_ARRAY array = {0};
    GLC_PASS(open_group(frame, layout, &group, err));
    GLC_PASS(glc_array_create(group, GLC_BINDING_NAME, H5T_NATIVE_INT64,
                              glc_vector_shape(layout->rows), &array, err));
    GLC_PASS(glc_array_write(&array, 0, layout->rows, H5T_NATIVE_INT64, layout->binding, err));
    return glc_attribute_write(array.id, GLC_BINDING_TOTAL_NAME, H5T_NATIVE_INT64, 1,
                               &layout->binding[layout->rows], err);
}

glc_code glc_frame_close(glc_frame *frame, const char *summary, glc_error *err)
{
    for (const glc_results_layout *layout = frame->layout; layout < frame->layout + frame->count;
         layout++) {
        for (glc_witness w = 0; w < GLC_WITNESSES; w++)
            GLC_PASS(lay_out_witness(frame, layout, w, err));
        if (layout->binding)
            GLC_PASS(save_binding(frame, layout, err));
    }
    if (summary)
        GLC_PASS(glc_attribute_write_text(frame->file, GLC_SUMMARY_ATTRIBUTE, summary, err));
    return glc_file_finish(&frame->file, GLC_OK, err);
}

void glc_frame_release(glc_frame *frame)
{
    glc_file_finish(&frame->file, GLC_OK, NULL);
}

/* Copying */

enum { HOLES_IN_A_FAMILY = GLC_FIELDS + 2 * GLC_WITNESSES };

struct hole {
    int64_t place, size;
};

static void list_holes(const glc_results_layout *layout, struct hole *hole)
{
    const glc_places *places = layout->places;
    for (glc_field f = 0; f < GLC_FIELDS; f++)
        *hole++ = (struct hole){places->field[f], layout->count * glc_row_bytes(layout, f)};
    for (glc_witness w = 0; w < GLC_WITNESSES; w++) {
        const int64_t column = glc_witness_count(layout, w) * (int64_t)sizeof(double);
        *hole++ = (struct hole){places->witness[w], column * glc_witness_width(layout, w)};
        *hole++ = (struct hole){places->witness_instance[w], column};
    }
}

static int by_falling_place(const void *left, const void *right)
{
    const struct hole *a = left, *b = right;
    return (a->place < b->place) - (a->place > b->place);
}

static bool copy_around(int frame, const struct hole *holes, int64_t count, int results)
{
    int64_t end = lseek(frame, 0, SEEK_END);
    if (end < 0 || ftruncate(results, end) != 0)
        return false;
    for (int64_t k = 0; k < count && holes[k].size > 0; end = holes[k++].place) {
        const int64_t first = holes[k].place + holes[k].size;
        if (!glc_copy_at(frame, first, end - first, results, first))
            return false;
    }
    return glc_copy_at(frame, 0, end, results, 0);
}

glc_code glc_frame_copy(const glc_frame *frame, int results, glc_error *err)
{
    const int64_t count = (int64_t)frame->count * HOLES_IN_A_FAMILY;
    glc_pool pool = {0};
    struct hole *holes = GLC_NEW(&pool, struct hole, count);
    GLC_PASS(glc_pool_status(&pool, err));
    for (int64_t k = 0; k < frame->count; k++)
        list_holes(&frame->layout[k], holes + k * HOLES_IN_A_FAMILY);
    qsort(holes, (size_t)count, sizeof *holes, by_falling_place); /* the empty ones lie at 0 */
    const int file = open(frame->path, O_RDONLY | O_CLOEXEC);
    const glc_code st = glc_io_status(file >= 0 && copy_around(file, holes, count, results), err);
    if (file >= 0)
        close(file);
    glc_pool_release(&pool);
    return st;
}
