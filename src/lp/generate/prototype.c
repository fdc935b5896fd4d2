#include "lp/generate/prototype.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const double size_limit = 1e8;

struct glc_triplet {
    int32_t row, col;
    double value;
};

glc_code glc_prototype_reserve(glc_prototype *p, double rows, double cols, double entries,
                               glc_error *err)
{
    if (fmax(fmax(rows, cols), entries) > size_limit)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "the matrix would have %.0f rows, %.0f columns and %.0f entries, and the "
                        "limit for each is %.0f",
                        rows, cols, entries, size_limit);
    p->family.a = (glc_sparse){.rows = (int32_t)rows, .cols = (int32_t)cols};
    p->entries = GLC_NEW(&p->scratch, struct glc_triplet, (int64_t)entries);
    for (glc_part part = 0; part < GLC_PARTS; part++) {
        int32_t length = glc_part_length(part, &p->family.a);
        p->varies[part] = GLC_NEW(&p->scratch, bool, length);
        p->part[part] = GLC_NEW(&p->pool, double, length);
        GLC_PASS(glc_pool_status(&p->pool, err));
        for (int32_t i = 0; i < length; i++)
            p->part[part][i] = glc_part_default(part);
    }
    return glc_pool_status(&p->scratch, err);
}

void glc_prototype_put(glc_prototype *p, int32_t row, int32_t col, double value)
{
    p->entries[p->entry_count++] = (struct glc_triplet){row, col, value};
}

static char **copy_names(glc_pool *pool, char *const *names, int32_t count)
{
    if (!names)
        return NULL;
    int64_t size = count;
    for (int32_t i = 0; i < count; i++)
        size += (int64_t)strlen(names[i]);
    char **copy = GLC_NEW(pool, char *, count), *text = GLC_NEW(pool, char, size);
    for (int32_t i = 0; copy && text && i < count; i++) {
        copy[i] = text;
        text = stpcpy(text, names[i]) + 1;
    }
    return copy;
}

glc_code glc_prototype_name(glc_prototype *p, char *const *row_names, char *const *col_names,
                            glc_error *err)
{
    p->family.row_names = copy_names(&p->pool, row_names, p->family.a.rows);
    p->family.col_names = copy_names(&p->pool, col_names, p->family.a.cols);
    return glc_pool_status(&p->pool, err);
}

void glc_prototype_vary(glc_prototype *p, glc_part part, int32_t first, int32_t count)
{
    for (int32_t i = first; i < first + count; i++)
        p->varies[part][i] = true;
}

void glc_prototype_vary_equality(glc_prototype *p, int32_t row, double value)
{
    p->part[GLC_ROW_LOWER][row] = p->part[GLC_ROW_UPPER][row] = value;
    p->varies[GLC_ROW_LOWER][row] = p->varies[GLC_ROW_UPPER][row] = true;
}

static glc_code assemble_matrix(glc_prototype *p, glc_error *err)
{
    glc_sparse *a = &p->family.a, columns;
    GLC_PASS(glc_sparse_reserve(&p->scratch, a->cols, a->rows, p->entry_count, &columns, err));
    for (int64_t k = 0; k < p->entry_count; k++)
        columns.start[p->entries[k].col]++;
    for (int32_t j = 0; j < a->cols; j++)
        columns.start[j + 1] += columns.start[j];
    for (int64_t k = 0; k < p->entry_count; k++) {
        int64_t place = --columns.start[p->entries[k].col];
        columns.index[place] = p->entries[k].row;
        columns.value[place] = p->entries[k].value;
    }
    const glc_matrix given = {GLC_CSC,       a->rows,       a->cols,
                              columns.value, columns.start, columns.index};
    return glc_sparse_import(&p->pool, &given, a, err);
}

static glc_code list_varying(glc_prototype *p, glc_part part, glc_error *err)
{
    int32_t length = glc_part_length(part, &p->family.a), count = 0;
    int32_t *index = GLC_NEW(&p->pool, int32_t, length);
    GLC_PASS(glc_pool_status(&p->pool, err));
    for (int32_t i = 0; i < length; i++)
        if (p->varies[part][i])
            index[count++] = i;
    p->family.varying[part] = (glc_varying){count, 0 < count && count < length ? index : NULL};
    return GLC_OK;
}

/* Stream 0 is the family's own, so instance i has stream i + 1. */
static void draw_instance(const glc_prototype *p, const glc_block *block, int64_t i)
{
    double *copy[GLC_PARTS] = {0};
    for (glc_part part = 0; part < GLC_PARTS; part++) {
        glc_vector vector = block->part[part];
        if (vector.stride > 0)
            copy[part] = memcpy((double *)vector.values + i * vector.stride, p->part[part],
                                (size_t)vector.stride * sizeof(double));
    }
    uint64_t index = (uint64_t)(p->series.first + block->first + i);
    glc_random random = glc_random_start(p->series.seed, index + 1);
    p->draw(p, &random, copy);
}

static glc_code read_block(glc_family *family, glc_block *block, glc_error *err)
{
    const glc_prototype *p = (glc_prototype *)family;
    for (glc_part part = 0; part < GLC_PARTS; part++) {
        int64_t stride = family->varying[part].count > 0 ? glc_part_length(part, &family->a) : 0;
        block->part[part] = (glc_vector){
            stride ? GLC_NEW(&block->pool, double, stride * block->count) : p->part[part], stride};
    }
    GLC_PASS(glc_pool_status(&block->pool, err));
    for (int64_t i = 0; p->draw && i < block->count; i++)
        draw_instance(p, block, i);
    return GLC_OK;
}

static void destroy(glc_family *family)
{
    glc_prototype *p = (glc_prototype *)family;
    glc_pool_release(&p->pool);
    free(p);
}

glc_code glc_prototype_create(glc_build *build, const void *recipe, glc_series series,
                              glc_family **family, glc_error *err)
{
    *family = NULL;
    if (series.first < 0 || series.count < 0 || series.count > INT64_MAX - series.first)
        return GLC_FAIL(err, GLC_BAD_INPUT, "cannot draw %" PRId64 " instances from %" PRId64 " on",
                        series.count, series.first);
    glc_code st = GLC_OK;
    glc_prototype *p = malloc(sizeof *p);
    if (!p)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    *p = (glc_prototype){.family = {.count = series.count, .read = read_block, .destroy = destroy},
                         .series = series,
                         .random = glc_random_start(series.seed, 0)};
    GLC_TRY(build(p, recipe, err));
    GLC_TRY(assemble_matrix(p, err));
    for (glc_part part = 0; part < GLC_PARTS; part++)
        GLC_TRY(list_varying(p, part, err));
    *family = &p->family;
done:
    glc_pool_release(&p->scratch);
    if (st != GLC_OK)
        destroy(&p->family);
    return st;
}
