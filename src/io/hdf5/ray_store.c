#include "io/hdf5/ray_store.h"

#include <stdlib.h>
#include <string.h>

#include "io/hdf5/array.h"

/* The vectors of one block. */
struct glc_ray_run {
    int64_t block_first;
    int64_t first, count; /* in the scratch file */
};

static glc_code start_run(glc_ray_store *store, int64_t block_first, glc_error *err)
{
    if (store->run_count == store->run_capacity) {
        size_t capacity = 2 * store->run_capacity + 16;
        struct glc_ray_run *runs = realloc(store->runs, capacity * sizeof *runs);
        if (!runs)
            return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory for the rays");
        store->runs = runs;
        store->run_capacity = capacity;
    }
    store->runs[store->run_count++] = (struct glc_ray_run){block_first, store->count, 0};
    return GLC_OK;
}

glc_code glc_ray_store_add(glc_ray_store *store, int64_t block_first, int64_t instance,
                           const double *vector, glc_error *err)
{
    const int64_t place = store->count * (store->length + 1);
    if (store->run_count == 0 || store->runs[store->run_count - 1].block_first != block_first)
        GLC_PASS(start_run(store, block_first, err));
    GLC_PASS(glc_scratch_write(&store->scratch, place, 1, &(double){(double)instance}, err));
    GLC_PASS(glc_scratch_write(&store->scratch, place + 1, store->length, vector, err));
    store->runs[store->run_count - 1].count++;
    store->count++;
    return GLC_OK;
}

static int by_block(const void *a, const void *b)
{
    const struct glc_ray_run *first = a, *second = b;
    return (first->block_first > second->block_first) - (first->block_first < second->block_first);
}

static glc_code save_run(glc_ray_store *store, struct glc_ray_run run, int64_t row,
                         const glc_array *vectors, const glc_array *instances, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    const int64_t length = store->length, stride = length + 1;
    double *values = GLC_NEW(&pool, double, run.count *stride);
    int64_t *index = GLC_NEW(&pool, int64_t, run.count);
    GLC_TRY(glc_pool_status(&pool, err));
    GLC_TRY(glc_scratch_read(&store->scratch, run.first * stride, run.count * stride, values, err));
    for (int64_t k = 0; k < run.count; k++) {
        index[k] = (int64_t)values[k * stride];
        memmove(values + k * length, values + k * stride + 1, sizeof *values * (size_t)length);
    }
    GLC_TRY(glc_array_write(vectors, row, run.count, H5T_NATIVE_DOUBLE, values, err));
    GLC_TRY(glc_array_write(instances, row, run.count, H5T_NATIVE_INT64, index, err));
done:
    glc_pool_release(&pool);
    return st;
}

glc_code glc_ray_store_save(glc_ray_store *store, hid_t group, glc_witness_names names,
                            glc_error *err)
{
    if (store->count == 0)
        return GLC_OK;
    GLC_LOCAL_ARRAY vectors = {0};
    GLC_LOCAL_ARRAY instances = {0};
    GLC_PASS(glc_array_create(group, names.rows, H5T_NATIVE_DOUBLE,
                              glc_table_shape(store->count, store->length), &vectors, err));
    GLC_PASS(glc_array_create(group, names.instances, H5T_NATIVE_INT64,
                              glc_vector_shape(store->count), &instances, err));
    qsort(store->runs, store->run_count, sizeof *store->runs, by_block);
    int64_t row = 0;
    for (size_t k = 0; k < store->run_count; row += store->runs[k++].count)
        GLC_PASS(save_run(store, store->runs[k], row, &vectors, &instances, err));
    return GLC_OK;
}

void glc_ray_store_release(glc_ray_store *store)
{
    glc_scratch_release(&store->scratch);
    free(store->runs);
}
