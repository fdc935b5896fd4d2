#include "sparse/matrix.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clones.h"
#include "base/memory.h"

glc_code glc_sparse_reserve(glc_pool *pool, int32_t rows, int32_t cols, int64_t capacity,
                            glc_sparse *a, glc_error *err)
{
    *a = (glc_sparse){rows, cols, GLC_NEW(pool, int64_t, (int64_t)rows + 1),
                      GLC_NEW(pool, int32_t, capacity), GLC_NEW(pool, double, capacity)};
    return glc_pool_status(pool, err);
}

glc_code glc_sparse_transpose(glc_pool *pool, const glc_sparse *a, glc_sparse *transpose,
                              glc_error *err)
{
    GLC_PASS(glc_sparse_reserve(pool, a->cols, a->rows, glc_nonzeros(a), transpose, err));
    int64_t *start = transpose->start;
    for (int64_t k = 0; k < glc_nonzeros(a); k++)
        start[a->index[k]]++;
    for (int32_t j = 0; j < a->cols; j++)
        start[j + 1] += start[j];
    /* Each start is now its row's end, and moves back as the row is filled in reverse. */
    for (int32_t i = a->rows - 1; i >= 0; i--)
        for (int64_t k = a->start[i + 1] - 1; k >= a->start[i]; k--) {
            int64_t place = --start[a->index[k]];
            transpose->index[place] = i;
            transpose->value[place] = a->value[k];
        }
    return GLC_OK;
}

static glc_code import_dense(glc_pool *pool, const glc_matrix *given, glc_sparse *a, glc_error *err)
{
    int64_t size = (int64_t)given->rows * given->cols, count = 0;
    for (int64_t k = 0; k < size; k++)
        count += given->values[k] != 0;
    GLC_PASS(glc_sparse_reserve(pool, given->rows, given->cols, count, a, err));
    count = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        for (int32_t j = 0; j < a->cols; j++) {
            double value = given->values[(int64_t)i * a->cols + j];
            if (value != 0) {
                a->index[count] = j;
                a->value[count++] = value;
            }
        }
        a->start[i + 1] = count;
    }
    return GLC_OK;
}

static glc_code validate_pattern(const glc_sparse *a, const char *outer, const char *inner,
                                 glc_error *err)
{
    if (!a->start || a->start[0] != 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the matrix's first %s must start at entry 0", outer);
    for (int32_t i = 0; i < a->rows; i++)
        if (a->start[i + 1] < a->start[i])
            return GLC_FAIL(err, GLC_BAD_INPUT, "%s %d of the matrix ends before it starts", outer,
                            i);
    if (glc_nonzeros(a) > 0 && !a->index)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the matrix has no indices");
    for (int64_t k = 0; k < glc_nonzeros(a); k++)
        if (a->index[k] < 0 || a->index[k] >= a->cols)
            return GLC_FAIL(err, GLC_BAD_INPUT,
                            "entry %" PRId64 " of the matrix has %s index %d, out of range for %d "
                            "%ss",
                            k, inner, a->index[k], a->cols, inner);
    return GLC_OK;
}

/* Sums the repeats of sorted rows and drops zeros, in place. */
static void merge_repeats(glc_sparse *a)
{
    int64_t kept = 0, k = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        while (k < a->start[i + 1]) {
            int32_t j = a->index[k];
            double sum = 0;
            for (; k < a->start[i + 1] && a->index[k] == j; k++)
                sum += a->value[k];
            a->index[kept] = j;
            a->value[kept] = sum;
            kept += sum != 0;
        }
        a->start[i + 1] = kept;
    }
}

/* A compressed matrix as it is stored: of one by columns, its transpose. */
static glc_sparse view_of(const glc_matrix *given)
{
    bool by_rows = given->format == GLC_CSR;
    return (glc_sparse){by_rows ? given->rows : given->cols, by_rows ? given->cols : given->rows,
                        (int64_t *)given->start, (int32_t *)given->index, (double *)given->values};
}

/* Twice the number of rows and columns must fit in 32 bits. */
static glc_code validate_size(int32_t rows, int32_t cols, glc_error *err)
{
    const double most = 1e9, least_bytes_each = 200, size = (double)rows + cols;
    if (rows < 0 || cols < 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a matrix cannot be %d x %d", rows, cols);
    if (size > most)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "a matrix of %d x %d is past the limit of %.0f rows and columns in all",
                        rows, cols, most);
    return glc_check_memory(least_bytes_each * size, err, "a matrix of %d x %d", rows, cols);
}

glc_code glc_matrix_validate(const glc_matrix *given, int64_t *entries, glc_error *err)
{
    GLC_PASS(validate_size(given->rows, given->cols, err));
    *entries = (int64_t)given->rows * given->cols;
    if (given->format == GLC_DENSE)
        return GLC_OK;
    if (given->format != GLC_CSR && given->format != GLC_CSC)
        return GLC_FAIL(err, GLC_BAD_INPUT, "there is no matrix format %d", (int)given->format);
    const bool by_rows = given->format == GLC_CSR;
    const glc_sparse view = view_of(given);
    GLC_PASS(validate_pattern(&view, by_rows ? "row" : "column", by_rows ? "column" : "row", err));
    *entries = glc_nonzeros(&view);
    return GLC_OK;
}

glc_code glc_sparse_sort(glc_pool *pool, const glc_matrix *given, glc_sparse *a, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    const glc_sparse view = view_of(given);
    glc_sparse by_columns = view;
    if (given->format == GLC_CSR)
        GLC_TRY(glc_sparse_transpose(&scratch, &view, &by_columns, err));
    st = glc_sparse_transpose(pool, &by_columns, a, err);
done:
    glc_pool_release(&scratch);
    return st;
}

glc_code glc_sparse_import(glc_pool *pool, const glc_matrix *given, glc_sparse *a, glc_error *err)
{
    int64_t entries;
    GLC_PASS(glc_matrix_validate(given, &entries, err));
    if (entries > 0 && !given->values)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the matrix has no values");
    if (given->format == GLC_DENSE) {
        GLC_PASS(import_dense(pool, given, a, err));
    } else {
        GLC_PASS(glc_sparse_sort(pool, given, a, err));
        merge_repeats(a);
    }
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            if (!isfinite(a->value[k]))
                return GLC_FAIL(err, GLC_BAD_INPUT, "the matrix holds %g in row %d, column %d",
                                a->value[k], i, a->index[k]);
    return GLC_OK;
}

void glc_sparse_expand(const glc_sparse *a, double *dense)
{
    for (int32_t i = 0; i < a->rows; i++)
        glc_row_add(a, i, 1, dense + (int64_t)i * a->cols);
}

GLC_CLONED static double run_dot(int64_t length, const double *values, const double *x)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t k = 0; k < length; k++)
        sum += values[k] * x[k];
    return sum;
}

GLC_CLONED static void run_add(int64_t length, const double *values, double factor, double *x)
{
#pragma omp simd
    for (int64_t k = 0; k < length; k++)
        x[k] += factor * values[k];
}

GLC_CLONED static double run_largest(int64_t length, const double *x)
{
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t k = 0; k < length; k++)
        largest = fabs(x[k]) > largest ? fabs(x[k]) : largest;
    return largest;
}

double glc_largest(const double *x, int64_t count)
{
    return run_largest(count, x);
}

GLC_CLONED static void run_scale(int64_t length, double factor, double *x)
{
    for (int64_t k = 0; k < length; k++)
        x[k] *= factor;
}

void glc_scale(double *x, double factor, int64_t count)
{
    run_scale(count, factor, x);
}

void glc_add_scaled(double *y, double factor, const double *x, int64_t count)
{
    run_add(count, x, factor, y);
}

double glc_dot(const double *x, const double *y, int64_t count)
{
    return run_dot(count, x, y);
}

double glc_norm(const double *x, int64_t count)
{
    return sqrt(run_dot(count, x, x));
}

inline double glc_row_dot(const glc_sparse *a, int32_t i, const double *x)
{
    int64_t first = a->start[i], run = glc_dense_run(a, i);
    double sum = run ? run_dot(run, a->value + first, x + a->index[first]) : 0;
    for (int64_t k = first + run; k < a->start[i + 1]; k++)
        sum += a->value[k] * x[a->index[k]];
    return sum;
}

inline void glc_row_add(const glc_sparse *a, int32_t i, double factor, double *x)
{
    int64_t first = a->start[i], run = glc_dense_run(a, i);
    if (run)
        run_add(run, a->value + first, factor, x + a->index[first]);
    for (int64_t k = first + run; k < a->start[i + 1]; k++)
        x[a->index[k]] += factor * a->value[k];
}

void glc_product(const glc_sparse *a, const double *x, double *y)
{
    for (int32_t i = 0; i < a->rows; i++)
        y[i] = glc_row_dot(a, i, x);
}

void glc_transposed_product(const glc_sparse *a, const double *y, double *x)
{
    memset(x, 0, sizeof(double) * (size_t)a->cols);
    for (int32_t i = 0; i < a->rows; i++)
        glc_row_add(a, i, y[i], x);
}
