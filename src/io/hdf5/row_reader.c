#include "io/hdf5/row_reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

enum {
    WINDOW_VALUES = 1 << 21,
    SMALL_BAND_VALUES = 1 << 17,
    CHUNKS_PER_READ = 256 /* HDF5 takes kilobytes for each chunk of a read */
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t at_least_one(int64_t count)
{
    return count > 1 ? count : 1;
}

/* Small chunks are stacked, so that a band repays the calls that read it. */
static int64_t band_height(const glc_array *array)
{
    int64_t stacked = SMALL_BAND_VALUES / array->shape.cols / array->tile_rows;
    return array->tile_rows * at_least_one(smaller(stacked, CHUNKS_PER_READ));
}

static int64_t window_height(const glc_array *array)
{
    int64_t most = at_least_one(WINDOW_VALUES / array->shape.cols);
    return smaller(smaller(band_height(array), most), array->shape.rows);
}

/* The piece that holds `row` when `whole` is cut into pieces of `height` rows. */
static glc_row_range piece_with(glc_row_range whole, int64_t height, int64_t row)
{
    int64_t skipped = (row - whole.first) / height * height;
    return (glc_row_range){whole.first + skipped, smaller(height, whole.count - skipped)};
}

static bool holds(glc_row_range range, int64_t row)
{
    return row >= range.first && row < range.first + range.count;
}

static glc_slab strip_at(const glc_array *array, glc_row_range rows, int64_t col)
{
    return (glc_slab){rows.first, rows.count, col,
                      smaller(array->tile_cols, array->shape.cols - col)};
}

/* Where a slab starts in a buffer that holds the rows of `range` strip by strip. */
static int64_t place_in(glc_row_range range, glc_slab slab)
{
    return slab.col * range.count + (slab.row - range.first) * slab.cols;
}

static glc_code decode_band(glc_row_reader *reader, glc_row_range band, glc_error *err)
{
    const glc_array *array = &reader->array;
    const int64_t height = window_height(array);
    reader->in_scratch.count = 0;
    for (int64_t col = 0; col < array->shape.cols; col += array->tile_cols)
        for (int64_t row = band.first; holds(band, row); row += height) {
            glc_slab slab = strip_at(array, piece_with(band, height, row), col);
            GLC_PASS(glc_array_read(array, slab, H5T_NATIVE_DOUBLE, reader->window, err));
            GLC_PASS(glc_scratch_write(&reader->scratch, place_in(band, slab),
                                       slab.rows * slab.cols, reader->window, err));
        }
    reader->in_scratch = band;
    return GLC_OK;
}

static glc_code move_window(glc_row_reader *reader, int64_t row, glc_error *err)
{
    const glc_array *array = &reader->array;
    glc_row_range band = piece_with((glc_row_range){0, array->shape.rows}, band_height(array), row);
    glc_row_range rows = piece_with(band, window_height(array), row);
    bool through_scratch = array->filtered && rows.count < band.count;
    if (!reader->window)
        reader->window = GLC_NEW(&reader->pool, double, window_height(array) * array->shape.cols);
    GLC_PASS(glc_pool_status(&reader->pool, err));
    reader->in_window.count = 0;
    if (through_scratch && !holds(reader->in_scratch, row))
        GLC_PASS(decode_band(reader, band, err));
    for (int64_t col = 0; col < array->shape.cols; col += array->tile_cols) {
        glc_slab slab = strip_at(array, rows, col);
        double *strip = reader->window + place_in(rows, slab);
        GLC_PASS(through_scratch ? glc_scratch_read(&reader->scratch, place_in(band, slab),
                                                    slab.rows * slab.cols, strip, err)
                                 : glc_array_read(array, slab, H5T_NATIVE_DOUBLE, strip, err));
    }
    reader->in_window = rows;
    return GLC_OK;
}

static void copy_from_window(const glc_row_reader *reader, glc_row_range rows, double *values)
{
    const glc_array *array = &reader->array;
    for (int64_t col = 0; col < array->shape.cols; col += array->tile_cols) {
        glc_slab slab = strip_at(array, rows, col);
        const double *strip = reader->window + place_in(reader->in_window, slab);
        for (int64_t i = 0; i < slab.rows; i++)
            memcpy(values + i * array->shape.cols + col, strip + i * slab.cols,
                   sizeof *values * (size_t)slab.cols);
    }
}

/* Reads the first of the wanted rows, and as many more as come cheaply. Leaves `count` at that. */
static glc_code read_some(glc_row_reader *reader, glc_row_range *rows, double *values,
                          glc_error *err)
{
    const glc_array *array = &reader->array;
    if (array->tile_cols >= array->shape.cols) {
        if (rows->count / CHUNKS_PER_READ >= array->tile_rows)
            rows->count = CHUNKS_PER_READ * array->tile_rows;
        return glc_array_read(array, strip_at(array, *rows, 0), H5T_NATIVE_DOUBLE, values, err);
    }
    if (!holds(reader->in_window, rows->first))
        GLC_PASS(move_window(reader, rows->first, err));
    int64_t end = reader->in_window.first + reader->in_window.count;
    rows->count = smaller(rows->count, end - rows->first);
    copy_from_window(reader, *rows, values);
    return GLC_OK;
}

glc_code glc_read_rows(glc_row_reader *reader, int64_t first, int64_t count, double *values,
                       glc_error *err)
{
    for (int64_t done = 0; done < count;) {
        glc_row_range rows = {first + done, count - done};
        GLC_PASS(read_some(reader, &rows, values + done * reader->array.shape.cols, err));
        done += rows.count;
    }
    return GLC_OK;
}

void glc_row_reader_release(glc_row_reader *reader)
{
    glc_array_close(&reader->array);
    glc_scratch_release(&reader->scratch);
    glc_pool_release(&reader->pool);
}

glc_code glc_read_whole(const glc_array *array, glc_pool *pool, double **values, glc_error *err)
{
    const int64_t count = array->shape.rows * array->shape.cols;
    GLC_PASS(glc_check_memory(8 * (double)count, err, "reading '%s'", array->name));
    *values = GLC_NEW(pool, double, count);
    GLC_PASS(glc_pool_status(pool, err));
    glc_row_reader reader = {.array = *array};
    glc_code st = glc_read_rows(&reader, 0, array->shape.rows, *values, err);
    reader.array.id = 0; /* borrowed */
    glc_row_reader_release(&reader);
    return st;
}

static glc_code check_index(const glc_array *array, int64_t k, double index, int base,
                            int64_t limit, glc_error *err)
{
    if (index != floor(index))
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s'[%" PRId64 "] is %.15g, not a whole number",
                        array->name, k, index);
    if (index < base || index >= (double)(base + limit))
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "'%s'[%" PRId64 "] is %.15g, out of range: it must be from %d to %" PRId64,
                        array->name, k, index, base, base + limit - 1);
    return GLC_OK;
}

/* Indices come as doubles, so that neither a fraction nor an overflow is lost in conversion. One of
 * `narrow` and `wide` takes them. */
static glc_code read_indices(const glc_array *array, int base, int64_t limit, int32_t *narrow,
                             int64_t *wide, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    double *given;
    GLC_TRY(glc_read_whole(array, &scratch, &given, err));
    for (int64_t k = 0; k < array->shape.rows * array->shape.cols; k++) {
        GLC_TRY(check_index(array, k, given[k], base, limit, err));
        if (narrow)
            narrow[k] = (int32_t)(given[k] - base);
        else
            wide[k] = (int64_t)(given[k] - base);
    }
done:
    glc_pool_release(&scratch);
    return st;
}

glc_code glc_read_indices(const glc_array *array, int base, int64_t limit, glc_pool *pool,
                          int32_t **indices, glc_error *err)
{
    *indices = GLC_NEW(pool, int32_t, array->shape.rows * array->shape.cols);
    GLC_PASS(glc_pool_status(pool, err));
    return read_indices(array, base, limit, *indices, NULL, err);
}

glc_code glc_read_long_indices(const glc_array *array, int base, int64_t limit, glc_pool *pool,
                               int64_t **indices, glc_error *err)
{
    *indices = GLC_NEW(pool, int64_t, array->shape.rows * array->shape.cols);
    GLC_PASS(glc_pool_status(pool, err));
    return read_indices(array, base, limit, NULL, *indices, err);
}
