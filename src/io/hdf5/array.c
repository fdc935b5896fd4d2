#include "io/hdf5/array.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "io/hdf5/heap.h"
#include "io/hdf5/storage.h"

int64_t glc_list_length(glc_array_shape shape)
{
    if (shape.rank == 1)
        return shape.rows;
    return shape.rank == 2 && shape.rows == 1 ? shape.cols : -1;
}

static glc_code check_content(const glc_array *array, glc_content content, glc_error *err)
{
    if (H5Iget_type(array->id) != H5I_DATASET)
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' must be a dataset", array->name);
    GLC_H5_LOCAL type = H5Dget_type(array->id);
    H5T_class_t kind = H5Tget_class(type);
    bool numeric = kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
    if (content == GLC_STRINGS ? kind == H5T_STRING : numeric)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' must hold %s", array->name,
                    content == GLC_STRINGS ? "strings" : "real numbers");
}

static glc_code read_shape(glc_array *array, int most_dimensions, glc_error *err)
{
    const hsize_t longest = (hsize_t)1 << 40;
    hsize_t dims[H5S_MAX_RANK] = {1, 1, 1};
    GLC_H5_LOCAL space = H5Dget_space(array->id);
    int rank = H5Sget_simple_extent_dims(space, dims, NULL);
    if (rank < 0 || H5Sget_simple_extent_type(space) == H5S_NULL)
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' has no shape and no values", array->name);
    if (rank > most_dimensions)
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' has a shape of %d dimensions, and may have %d",
                        array->name, rank, most_dimensions);
    double size = 1;
    for (int d = 0; d < rank; d++)
        size *= dims[d] ? (double)dims[d] : 1;
    if (size > (double)(INT64_MAX / 16) || dims[0] > longest)
        return GLC_FAIL(
            err, GLC_BAD_INPUT,
            "'%s' has a shape that is too large: the limits are 2^40 rows and 2^59 values",
            array->name);
    array->shape = (glc_array_shape){rank, (int64_t)dims[0], (int64_t)(dims[1] * dims[2]),
                                     (int64_t)dims[1], (int64_t)dims[2]};
    return GLC_OK;
}

/* Finds the tiles, and reopens the dataset with the chunk cache that suits them: one tile of any
 * size where chunks must be decoded, and none where part of a chunk can be read in place. */
static glc_code prepare_reading(const glc_group *group, glc_array *array, glc_error *err)
{
    const glc_array_shape shape = array->shape;
    hsize_t tile[] = {(hsize_t)shape.rows, (hsize_t)shape.height, 1};
    GLC_H5_LOCAL creation = H5Dget_create_plist(array->id);
    H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_CHUNKED)
        H5Pget_chunk(creation, shape.rank, tile);
    array->tile_rows = (int64_t)tile[0];
    array->tile_cols = (int64_t)tile[1] * shape.width;
    array->filtered = H5Pget_nfilters(creation) > 0;
    if (layout != H5D_CHUNKED)
        return GLC_OK;
    GLC_H5_LOCAL access = H5Pcreate(H5P_DATASET_ACCESS);
    const size_t chunks_in_tile = ((size_t)shape.width + tile[2] - 1) / tile[2];
    H5Pset_chunk_cache(access, chunks_in_tile, array->filtered ? UINT32_MAX : 0, 1);
    glc_h5_close(&array->id);
    array->id = H5Dopen2(group->id, array->name, access);
    return array->id < 0 ? GLC_H5_FAIL(err, "cannot open '%s'", array->name) : GLC_OK;
}

glc_code glc_array_open(const glc_group *group, const char *name, glc_content content,
                        glc_array *array, glc_error *err)
{
    snprintf(array->name, sizeof array->name, "%s", name);
    GLC_PASS(glc_group_open(group, name, &array->id, err));
    GLC_PASS(check_content(array, content, err));
    GLC_PASS(read_shape(array, content == GLC_MATRICES ? 3 : 2, err));
    glc_code st = glc_storage_check(array->id, group->sources, err);
    if (st == GLC_OK)
        return prepare_reading(group, array, err);
    glc_add_context(err, "'%s'", name);
    return st;
}

glc_code glc_array_find(const glc_group *group, const char *name, glc_content content,
                        glc_array *array, glc_error *err)
{
    return glc_group_has(group, name) ? glc_array_open(group, name, content, array, err) : GLC_OK;
}

void glc_array_close(glc_array *array)
{
    glc_h5_close(&array->id);
}

bool glc_array_same(const glc_array *a, const glc_array *b)
{
    H5O_info_t first, second;
    return a->id && b->id && H5Oget_info2(a->id, &first, H5O_INFO_BASIC) >= 0 &&
           H5Oget_info2(b->id, &second, H5O_INFO_BASIC) >= 0 && first.fileno == second.fileno &&
           first.addr == second.addr;
}

struct shape_text {
    char text[72];
};

static struct shape_text spell(glc_array_shape shape)
{
    struct shape_text spelt = {"[]"};
    if (shape.rank == 1)
        snprintf(spelt.text, sizeof spelt.text, "[%" PRId64 "]", shape.rows);
    if (shape.rank == 2)
        snprintf(spelt.text, sizeof spelt.text, "[%" PRId64 ", %" PRId64 "]", shape.rows,
                 shape.cols);
    if (shape.rank == 3)
        snprintf(spelt.text, sizeof spelt.text, "[%" PRId64 ", %" PRId64 ", %" PRId64 "]",
                 shape.rows, shape.height, shape.width);
    return spelt;
}

void glc_describe_shape(const glc_array *array, glc_error *err, const char *expected, ...)
{
    glc_error wanted;
    va_list arguments;
    va_start(arguments, expected);
    vsnprintf(wanted.message, sizeof wanted.message, expected, arguments);
    va_end(arguments);
    glc_describe(err, "'%s' has shape %s, but must be %s", array->name, spell(array->shape).text,
                 wanted.message);
}

const char *glc_transposition_hint(glc_array_shape shape, int64_t length,
                                   int64_t length_if_transposed)
{
    if (shape.rank == 2 && shape.rows == length)
        return "; its transpose would fit (shapes are in C order, the reverse of MATLAB's and "
               "Julia's)";
    if ((shape.rank == 2 ? shape.cols : shape.rows) == length_if_transposed)
        return "; it would fit the transpose of 'A' (shapes are in C order, the reverse of "
               "MATLAB's and Julia's)";
    return "";
}

glc_code glc_array_expect(const glc_array *array, glc_array_shape shape, glc_error *err)
{
    glc_array_shape found = array->shape;
    if (found.rank == shape.rank && found.rows == shape.rows && found.cols == shape.cols)
        return GLC_OK;
    return GLC_WRONG_SHAPE(array, err, "%s", spell(shape).text);
}

static int64_t width_of(glc_array_shape shape)
{
    return shape.rank == 3 ? shape.width : 1;
}

/* A space of these rows and columns, in the dimensions of `shape`. */
static hid_t space_of(glc_array_shape shape, int64_t rows, int64_t cols)
{
    const hsize_t width = (hsize_t)width_of(shape);
    return H5Screate_simple(shape.rank, (hsize_t[]){(hsize_t)rows, (hsize_t)cols / width, width},
                            NULL);
}

static hid_t select_slab(const glc_array *array, glc_slab slab)
{
    const hsize_t width = (hsize_t)width_of(array->shape);
    const hsize_t start[] = {(hsize_t)slab.row, (hsize_t)slab.col / width, 0};
    const hsize_t count[] = {(hsize_t)slab.rows, (hsize_t)slab.cols / width, width};
    hid_t space = H5Dget_space(array->id);
    if (array->shape.rank > 0)
        H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL);
    return space;
}

/* For strings of variable length HDF5 would clear a megabyte at each call, however few they are. */
static hid_t transfer_of(hid_t type, int64_t count)
{
    const int64_t stored_size = 16, few = 4096;
    if (count > few || H5Tis_variable_str(type) <= 0)
        return H5P_DEFAULT;
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_buffer(transfer, (size_t)(count * stored_size), NULL, NULL);
    return transfer;
}

glc_code glc_array_read(const glc_array *array, glc_slab slab, hid_t type, void *values,
                        glc_error *err)
{
    if (slab.rows == 0 || slab.cols == 0)
        return GLC_OK;
    GLC_H5_LOCAL in_memory = space_of(array->shape, slab.rows, slab.cols);
    GLC_H5_LOCAL in_file = select_slab(array, slab);
    GLC_H5_LOCAL transfer = transfer_of(type, slab.rows);
    glc_code st = GLC_OK;
    if (H5Tis_variable_str(type) > 0)
        st = glc_heap_check_dataset(array->id, in_memory, in_file, transfer, err);
    if (st != GLC_OK)
        glc_add_context(err, "cannot read '%s'", array->name);
    else if (H5Dread(array->id, type, in_memory, in_file, transfer, values) < 0)
        st = GLC_H5_FAIL(err, "cannot read '%s' from row %" PRId64, array->name, slab.row);
    return st;
}

glc_code glc_array_create(hid_t group, const char *name, hid_t type, glc_array_shape shape,
                          glc_array *array, glc_error *err)
{
    *array = (glc_array){.shape = shape};
    snprintf(array->name, sizeof array->name, "%s", name);
    GLC_H5_LOCAL space = space_of(shape, shape.rows, shape.cols);
    GLC_H5_LOCAL creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_obj_track_times(creation, false);
    array->id = H5Dcreate2(group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    return array->id < 0 ? GLC_H5_FAIL(err, "'%s'", name) : GLC_OK;
}

glc_code glc_array_write(const glc_array *array, int64_t first, int64_t count, hid_t type,
                         const void *values, glc_error *err)
{
    if (count == 0 || array->shape.cols == 0)
        return GLC_OK;
    GLC_H5_LOCAL in_memory = space_of(array->shape, count, array->shape.cols);
    GLC_H5_LOCAL in_file = select_slab(array, (glc_slab){first, count, 0, array->shape.cols});
    GLC_H5_LOCAL transfer = transfer_of(type, count);
    if (H5Dwrite(array->id, type, in_memory, in_file, transfer, values) < 0)
        return GLC_H5_FAIL(err, "'%s'", array->name);
    return GLC_OK;
}

glc_code glc_array_save(hid_t group, const char *name, hid_t type, glc_array_shape shape,
                        const void *values, glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    GLC_PASS(glc_array_create(group, name, type, shape, &array, err));
    return glc_array_write(&array, 0, shape.rows, type, values, err);
}
