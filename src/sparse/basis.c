#include "sparse/basis.h"

#include <lapacke.h>

/* With valid arguments these routines fail only for want of workspace. */
static glc_code lapack_outcome(lapack_int info, glc_error *err)
{
    return info == 0 ? GLC_OK : GLC_FAIL(err, GLC_NO_MEMORY, "out of memory in LAPACK (%d)", info);
}

/* From W' = Q R: the first columns of Q, or the last, as the column-major q[cols][basis rows]. */
static glc_code orthonormal_columns(const glc_sparse *w, const glc_basis *basis, double *q,
                                    double *tau, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    int32_t m = w->rows, n = w->cols, first = basis->spans_null_space ? m : 0;
    double *reflectors = GLC_NEW(&scratch, double, (int64_t)m *n);
    GLC_TRY(glc_pool_status(&scratch, err));
    glc_sparse_expand(w, reflectors);
    for (int32_t i = 0; i < basis->rows; i++)
        q[(int64_t)i * n + first + i] = 1;
    GLC_TRY(lapack_outcome(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, n, m, reflectors, n, tau), err));
    GLC_TRY(lapack_outcome(
        LAPACKE_dormqr(LAPACK_COL_MAJOR, 'L', 'N', n, basis->rows, m, reflectors, n, tau, q, n),
        err));
done:
    glc_pool_release(&scratch);
    return st;
}

glc_code glc_basis_init(glc_pool *pool, const glc_sparse *w, glc_basis *basis, glc_error *err)
{
    int32_t k = glc_basis_rows(w), n = w->cols;
    *basis = (glc_basis){k, n, k < w->rows, GLC_NEW(pool, double, (int64_t)k *n)};
    GLC_PASS(glc_pool_status(pool, err));
    if (k == 0)
        return GLC_OK;
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    double *q = GLC_NEW(&scratch, double, (int64_t)k *n), *tau = GLC_NEW(&scratch, double, n);
    GLC_TRY(glc_pool_status(&scratch, err));
    GLC_TRY(orthonormal_columns(w, basis, q, tau, err));
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < k; i++)
            basis->transpose[j * k + i] = q[i * n + j];
    /* The R of a matrix with orthonormal rows has orthonormal rows with the same span. */
    GLC_TRY(lapack_outcome(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, k, n, basis->transpose, k, tau), err));
    for (int64_t j = 0; j < k; j++)
        for (int64_t i = j + 1; i < k; i++)
            basis->transpose[j * k + i] = 0;
done:
    glc_pool_release(&scratch);
    return st;
}
