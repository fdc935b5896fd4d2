/* Tabu search, after Taillard (1991), in time n^2 a step. With G[r][s] as the gradient's entry for
 * putting r in the place of s, to exchange the two changes the objective by
 *
 *     G[r][s] + G[s][r] - G[r][r] - G[s][s] + bend(A, r, s) bend(B, p[r], p[s]). */
#include <math.h>
#include <string.h>

#include "base/clones.h"
#include "qap.h"

enum { STEPS_PER_PLACE = 6 };

struct exchanger {
    qap *q;
    glc_random random;
    int32_t *p;
    double *g, *g_transposed, *bend_a, *bend_b, *free_from;   /* [n][n], by places */
    double *diagonal, *least, *a_row, *a_col, *b_row, *b_col; /* [n] */
};

glc_code reserve_exchanger(glc_pool *pool, qap *q, glc_random random, exchanger **made,
                           glc_error *err)
{
    exchanger *e = *made = GLC_NEW(pool, exchanger, 1);
    GLC_PASS(glc_pool_status(pool, err));
    *e = (exchanger){q, random, .p = GLC_NEW(pool, int32_t, q->n)};
    double **arrays[] = {&e->g,         &e->g_transposed, &e->bend_a, &e->bend_b,
                         &e->free_from, &e->diagonal,     &e->least,  &e->a_row,
                         &e->a_col,     &e->b_row,        &e->b_col};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = GLC_NEW(pool, double, q->size);
    return glc_pool_status(pool, err);
}

static double bend(const double *m, int64_t n, int64_t r, int64_t s)
{
    return m[r * n + r] + m[s * n + s] - m[r * n + s] - m[s * n + r];
}

static void begin(exchanger *e, const int32_t *p)
{
    const int64_t n = e->q->n;
    memcpy(e->p, p, (size_t)n * sizeof *p);
    spread_out(e->q, p, 1, e->g);
    find_gradient(e->q, e->g, e->free_from);
    for (int64_t r = 0; r < n; r++)
        for (int64_t s = 0; s < n; s++) {
            e->g[r * n + s] = e->g_transposed[s * n + r] = e->free_from[r * n + p[s]];
            e->bend_a[r * n + s] = bend(e->q->a, n, r, s);
            e->bend_b[r * n + s] = bend(e->q->b, n, p[r], p[s]);
        }
    memset(e->free_from, 0, (size_t)e->q->size * sizeof(double));
}

/* The change, or infinity if the exchange is barred: it changes nothing, or it was made of late and
 * would not set a record. */
static inline double change_of(const exchanger *e, int64_t at, int64_t r, int64_t s, double step,
                               double record)
{
    const double change = e->g[at] + e->g_transposed[at] - e->diagonal[r] - e->diagonal[s] +
                          e->bend_a[at] * e->bend_b[at];
    const bool is_barred = (change == 0) | ((e->free_from[at] > step) & (change >= record));
    return is_barred ? INFINITY : change;
}

/* Gives the least change, at a pair s < r. */
GLC_CLONED static double choose(const exchanger *shared, double step, double record, int64_t *first,
                                int64_t *second)
{
    const exchanger e = *shared; /* a copy that no store can alias */
    const int64_t n = e.q->n;
    for (int64_t s = 0; s < n; s++) {
        e.diagonal[s] = e.g[s * n + s];
        e.least[s] = INFINITY;
    }
    for (int64_t r = 1; r < n; r++)
#pragma omp simd
        for (int64_t s = 0; s < r; s++) {
            const double change = change_of(&e, r * n + s, r, s, step, record);
            e.least[s] = change < e.least[s] ? change : e.least[s];
        }
    int64_t r = n - 1, s = 0;
    for (int64_t k = 1; k < n; k++)
        s = e.least[k] < e.least[s] ? k : s;
    while (r > s + 1 && change_of(&e, r * n + s, r, s, step, record) != e.least[s])
        r--;
    *first = r;
    *second = s;
    return e.least[s];
}

/* m -= u v' + w z' */
GLC_CLONED static void subtract_products(int64_t n, double *m, const double *u, const double *v,
                                         const double *w, const double *z)
{
    for (int64_t i = 0; i < n; i++, m += n)
#pragma omp simd
        for (int64_t j = 0; j < n; j++)
            m[j] -= u[i] * v[j] + w[i] * z[j];
}

static void swap_lines(double *first, double *second, int64_t count, int64_t stride)
{
    for (int64_t k = 0; k < count * stride; k += stride) {
        const double kept = first[k];
        first[k] = second[k];
        second[k] = kept;
    }
}

static void exchange(exchanger *e, int64_t r, int64_t s)
{
    const int64_t n = e->q->n, from = e->p[r], to = e->p[s];
    const double *a = e->q->a, *b = e->q->b;
    for (int64_t k = 0; k < n; k++) {
        e->a_col[k] = a[k * n + r] - a[k * n + s];
        e->a_row[k] = a[r * n + k] - a[s * n + k];
        e->b_col[k] = b[e->p[k] * n + from] - b[e->p[k] * n + to];
        e->b_row[k] = b[from * n + e->p[k]] - b[to * n + e->p[k]];
    }
    subtract_products(n, e->g, e->a_col, e->b_col, e->a_row, e->b_row);
    subtract_products(n, e->g_transposed, e->b_col, e->a_col, e->b_row, e->a_row);
    swap_lines(e->g + r, e->g + s, n, n);
    swap_lines(e->g_transposed + r * n, e->g_transposed + s * n, n, 1);
    swap_lines(e->bend_b + r, e->bend_b + s, n, n);
    swap_lines(e->bend_b + r * n, e->bend_b + s * n, n, 1);
    e->p[r] = (int32_t)to;
    e->p[s] = (int32_t)from;
}

void refine_by_exchanges(exchanger *e, int32_t *p)
{
    qap *q = e->q;
    const int32_t n = q->n;
    double record = 0; /* the best objective, less the present one */
    begin(e, p);
    for (int32_t step = 0; step < STEPS_PER_PLACE * n && q->work > 0; step++) {
        int64_t r, s;
        const double change = choose(e, step, record, &r, &s);
        q->work -= 100 + 25 * n + 0.6 * (double)q->size;
        if (change == INFINITY)
            break;
        exchange(e, r, s);
        e->free_from[r * n + s] = step + 2 + glc_random_index(&e->random, n);
        record -= change;
        if (record > 0) {
            record = 0;
            memcpy(p, e->p, (size_t)n * sizeof *p);
        }
    }
}
