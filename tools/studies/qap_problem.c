#include <cblas.h>
#include <math.h>

#include "numbers.h"
#include "qap.h"

enum { LARGEST_SIZE = 256, MOST_HEAD = 3 };

/* Some copies of QAPLIB follow n, on its line, with the best value and a bound. */
glc_code read_qap(glc_pool *pool, const char *path, qap *q, glc_error *err)
{
    numbers file;
    GLC_PASS(read_numbers(pool, path, false, 1 << 22, &file, err));
    const double n = file.value[0];
    if (n < 1 || n > LARGEST_SIZE || n != floor(n))
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%s: it starts with %g, but the size must be a whole number from 1 to %d",
                        path, n, LARGEST_SIZE);
    const int32_t size = (int32_t)(n * n), head = file.width <= MOST_HEAD && n > 1 ? file.width : 1;
    if (file.count - head != 2 * size)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%s: two matrices of size %g have %d numbers, but the file has %d", path, n,
                        2 * size, file.count - head);
    *q = (qap){(int32_t)n, size, file.value + head, file.value + head + size,
               .scratch = GLC_NEW(pool, double, size)};
    return glc_matcher_reserve(pool, q->n, q->n, &q->matcher, err);
}

double objective_of(const qap *q, const int32_t *p)
{
    const int64_t n = q->n;
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            sum += q->a[i * n + j] * q->b[p[i] * n + p[j]];
    return sum;
}

void find_gradient(qap *q, const double *x, double *gradient)
{
    const int n = q->n;
    const CBLAS_TRANSPOSE way[] = {CblasNoTrans, CblasTrans};
    for (int k = 0; k < 2; k++) {
        cblas_dgemm(CblasRowMajor, way[k], CblasNoTrans, n, n, n, 1, q->a, n, x, n, 0, q->scratch,
                    n);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, way[1 - k], n, n, n, 1, q->scratch, n, q->b, n, k,
                    gradient, n);
    }
    q->work -= 1000 + 0.25 * pow(n, 3);
}

void spread_out(const qap *q, const int32_t *p, double weight, double *x)
{
    for (int64_t k = 0; k < q->size; k++)
        x[k] = (1 - weight) / q->n;
    for (int64_t i = 0; i < q->n; i++)
        x[i * q->n + p[i]] += weight;
}

void assign_linearly(qap *q, const double *cost, int32_t *p)
{
    glc_match(&q->matcher, cost, p);
    q->work -= (20 + 0.4 * q->n) * (double)q->size;
}

/* The Frank-Wolfe method over doubly stochastic matrices, from halfway to their centre. The
 * objective is quadratic, so each step's best length has a closed form. */
void refine_linearly(qap *q, int32_t *p, double *room)
{
    enum { MOST_STEPS = 12 };
    const int64_t size = q->size;
    double *x = room, *gradient = x + size, *move = gradient + size, *change = move + size;
    spread_out(q, p, 0.5, x);
    find_gradient(q, x, gradient);
    for (int step = 0; step < MOST_STEPS && q->work > 0; step++) {
        assign_linearly(q, gradient, p);
        spread_out(q, p, 1, move);
        glc_add_scaled(move, -1, x, size);
        const double slope = glc_dot(gradient, move, size);
        if (slope >= 0)
            break;
        find_gradient(q, move, change);
        const double curvature = glc_dot(change, move, size);
        const double length = curvature > -slope ? -slope / curvature : 1;
        glc_add_scaled(x, length, move, size);
        glc_add_scaled(gradient, length, change, size);
    }
    glc_scale(x, -1, size);
    assign_linearly(q, x, p);
}
