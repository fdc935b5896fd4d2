/* glc_problems_read and glc_problem_write. */
#include <string.h>

#include "base/c_locale.h"
#include "io/hdf5/batch_writer.h"
#include "io/replacement.h"
#include "solve/arrays.h"

/* Reading. All is copied, so that the file need not stay open. */

struct owned_problems {
    glc_problems head;
    glc_pool pool;
};

static void *copy_of(glc_pool *pool, const void *array, int64_t count, size_t size)
{
    void *copy = glc_pool_alloc(pool, count, size);
    return copy && count > 0 ? memcpy(copy, array, (size_t)count * size) : copy;
}

static char **copy_names(glc_pool *pool, char *const *names, int32_t count)
{
    char **copy = names ? GLC_NEW(pool, char *, count) : NULL;
    for (int32_t k = 0; copy && k < count; k++)
        copy[k] = glc_pool_copy_text(pool, names[k]);
    return copy;
}

static glc_matrix copy_matrix(glc_pool *pool, const glc_family *family)
{
    const glc_sparse *a = &family->a;
    const int64_t entries = glc_nonzeros(a);
    return (glc_matrix){
        .format = GLC_CSR,
        .rows = a->rows,
        .cols = a->cols,
        .values = family->has_own_values ? NULL : copy_of(pool, a->value, entries, sizeof(double)),
        .start = copy_of(pool, a->start, (int64_t)a->rows + 1, sizeof *a->start),
        .index = copy_of(pool, a->index, entries, sizeof *a->index)};
}

static glc_vector room_for(glc_pool *pool, int64_t count, int64_t length, bool varies)
{
    return (glc_vector){glc_pool_alloc(pool, varies ? count : 1, (size_t)length * sizeof(double)),
                        varies ? length : 0};
}

static void copy_block(glc_vector all, glc_vector some, const glc_block *block, int64_t length)
{
    const int64_t rows = all.stride ? block->count : block->first == 0;
    for (int64_t i = 0; i < rows && length > 0; i++)
        memcpy((double *)all.values + (block->first + i) * all.stride,
               some.values + i * some.stride, (size_t)length * sizeof(double));
}

static glc_code read_batch(glc_pool *pool, glc_family *family, glc_batch *batch, glc_error *err)
{
    glc_vector *const part[GLC_PARTS] = {&batch->c,         &batch->row_lower, &batch->row_upper,
                                         &batch->col_lower, &batch->col_upper, &batch->offset};
    const int64_t own = family->has_own_values ? glc_nonzeros(&family->a) : 0;
    *batch = (glc_batch){.count = family->count, .sense = family->sense};
    for (glc_part p = 0; p < GLC_PARTS; p++)
        *part[p] = room_for(pool, family->count, glc_part_length(p, &family->a),
                            family->varying[p].count > 0);
    if (family->has_own_values)
        batch->a_values = room_for(pool, family->count, own, true);
    glc_code st = glc_pool_status(pool, err);
    glc_block block = {0};
    for (int64_t first = 0; first < family->count && st == GLC_OK; first += block.count) {
        GLC_TRY(glc_family_read(family, first, glc_block_capacity(family), &block, err));
        for (glc_part p = 0; p < GLC_PARTS; p++)
            copy_block(*part[p], block.part[p], &block, glc_part_length(p, &family->a));
        copy_block(batch->a_values, block.a_values, &block, own);
    }
done:
    glc_pool_release(&block.pool);
    return st;
}

static glc_code read_problem(glc_pool *pool, const glc_input *input, glc_problem *problem,
                             glc_error *err)
{
    glc_family *family = input->family;
    problem->name = glc_pool_copy_text(pool, input->name);
    problem->note = glc_pool_copy_text(pool, input->note);
    problem->a = copy_matrix(pool, family);
    problem->row_names = copy_names(pool, family->row_names, family->a.rows);
    problem->col_names = copy_names(pool, family->col_names, family->a.cols);
    return read_batch(pool, family, &problem->batch, err);
}

glc_code glc_problems_read(const char *path, glc_problems **problems, glc_error *err)
{
    GLC_IN_C_LOCALE;
    glc_code st = GLC_OK;
    glc_inputs inputs = {0};
    glc_pool pool = {0};
    *problems = NULL;
    GLC_TRY(glc_inputs_open(&inputs, path, err));
    struct owned_problems *made = GLC_NEW(&pool, struct owned_problems, 1);
    glc_problem *problem = GLC_NEW(&pool, glc_problem, inputs.count);
    GLC_TRY(glc_pool_status(&pool, err));
    made->head = (glc_problems){inputs.count, problem};
    for (const glc_input *input = inputs.first; input; input = input->next)
        GLC_TRY(read_problem(&pool, input, problem++, err));
    made->pool = pool;
    *problems = &made->head;
done:
    if (st != GLC_OK)
        glc_pool_release(&pool);
    glc_inputs_release(&inputs);
    return st;
}

void glc_problems_destroy(glc_problems *problems)
{
    if (problems)
        glc_pool_destroy(&((struct owned_problems *)problems)->pool);
}

/* Writing */

static glc_code write_family(glc_family *family, const char *path, glc_error *err)
{
    const glc_provenance record = {"glc_problem_write", (glc_settings[]){{0}}};
    const glc_file_name name = glc_file_name_of(path);
    glc_replacement file;
    if (name.type != GLC_FILE_HDF5 || name.gzipped)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: the name of a batch file must end in .h5", path);
    if (family->count == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: a batch file needs at least one instance", path);
    GLC_PASS(glc_replacement_begin(&file, path, &(glc_sources){0}, err));
    const glc_code written = glc_batch_write(file.draft, family, &record, err);
    return glc_replacement_end(&file, glc_replacement_blame(&file, written, err), err);
}

glc_code glc_problem_write(const glc_problem *problem, const char *path, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    glc_pattern pattern = {0};
    glc_array_family family;
    GLC_TRY(problem->a.values ? glc_sparse_import(&pool, &problem->a, &pattern.a, err)
                              : glc_pattern_import(&pool, &problem->a, &pattern, err));
    GLC_TRY(glc_array_family_init(&pool, &pattern.a, pattern.given > 0 ? &pattern : NULL,
                                  &problem->batch, &family, err));
    family.head.row_names = problem->row_names;
    family.head.col_names = problem->col_names;
    st = write_family(&family.head, path, err);
done:
    glc_pool_release(&pool);
    return st;
}
