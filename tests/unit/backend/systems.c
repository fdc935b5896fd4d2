#include "unit/backend/systems.h"

#include <math.h>
#include <string.h>

#include "unit/backend/suite.h"

enum { MOST_COLS = 160 }; /* of a block */

double *new_vector(glc_pool *pool, int64_t count)
{
    double *vector = GLC_NEW(pool, double, count);
    assert_non_null(vector);
    return vector;
}

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int j = 0; j < count; j++)
        sum += a[j] * b[j];
    return sum;
}

static void add_multiple(double *to, double factor, const double *from, int count)
{
    for (int j = 0; j < count; j++)
        to[j] += factor * from[j];
}

static void normalise(double *row, int count)
{
    const double norm = sqrt(dot(row, row, count));
    for (int j = 0; j < count; j++)
        row[j] /= norm;
}

/* The rows of a network sum to 0, so the last is dependent. */
static void fill_network(const struct recipe *recipe, glc_random *random, double *block)
{
    const int64_t cols = recipe->cols;
    for (int node = 0, arc = 0; node < recipe->rows; node++) {
        const int right = (node + 1) % recipe->side ? node + 1 : recipe->rows;
        const int neighbours[] = {right, node + recipe->side};
        for (int k = 0; k < 2; k++) {
            if (neighbours[k] >= recipe->rows)
                continue;
            block[node * cols + arc] = glc_random_uniform(random, 0.5, 2);
            block[neighbours[k] * cols + arc] = -block[node * cols + arc];
            arc++;
        }
    }
}

static void fill_block(const struct recipe *recipe, glc_random *random, double *block)
{
    const int cols = recipe->cols, rank = recipe->rows - recipe->dependent;
    if (recipe->side)
        fill_network(recipe, random, block);
    for (int64_t i = 0; i < recipe->rows; i++) {
        double *row = block + i * cols;
        for (int j = 0; !recipe->side && j < cols; j++)
            row[j] = i < rank ? glc_random_normal(random)
                              : block[(i - rank) * cols + j] - block[(i - rank + 1) * cols + j];
        if (i == 1 && recipe->nearness > 0)
            add_multiple(row, 1 / recipe->nearness, block, cols);
        normalise(row, cols);
    }
}

/* Gram-Schmidt, twice over for accuracy. Overwrites the block. */
static void find_projection(const struct recipe *recipe, double *block, double *projection)
{
    const int cols = recipe->cols;
    for (int64_t i = 0; i < recipe->rows - recipe->dependent; i++) {
        double *row = block + i * cols;
        for (int64_t k = 0; k < 2 * i; k++)
            add_multiple(row, -dot(row, block + k % i * cols, cols), block + k % i * cols, cols);
        normalise(row, cols);
        for (int64_t j = 0; j < cols; j++)
            add_multiple(projection + j * cols, row[j], row, cols);
    }
}

static void append_block(const struct recipe *recipe, int number, const double *block,
                         glc_sparse *w)
{
    for (int i = 0, row = number * recipe->rows; i < recipe->rows; i++, row++) {
        int64_t end = w->start[row];
        for (int j = 0; j < recipe->cols; j++) {
            if (block[i * recipe->cols + j] == 0)
                continue;
            w->index[end] = number * recipe->cols + j;
            w->value[end++] = block[i * recipe->cols + j];
        }
        w->start[row + 1] = end;
    }
}

linear_system make_system(glc_pool *pool, const struct recipe *recipe)
{
    const int64_t cols = recipe->cols, size = recipe->rows * cols;
    linear_system made = {*recipe, .projection = new_vector(pool, recipe->blocks * cols * cols)};
    glc_random random = glc_random_start(1, (uint64_t)size);
    assert_true(cols <= MOST_COLS);
    ASSERT_OK(glc_sparse_reserve(pool, recipe->blocks * recipe->rows, recipe->blocks * recipe->cols,
                                 recipe->blocks * size, &made.w, &err));
    for (int number = 0; number < recipe->blocks; number++) {
        double *block = new_vector(pool, size);
        fill_block(recipe, &random, block);
        append_block(recipe, number, block, &made.w);
        find_projection(recipe, block, made.projection + number * cols * cols);
    }
    return made;
}

instance make_instance(glc_pool *pool, int32_t n, glc_random *random)
{
    instance lp;
    double **arrays[] = {&lp.c, &lp.lower, &lp.upper,    &lp.inside,   &lp.x,
                         &lp.g, &lp.v,     &lp.anchor_v, &lp.anchor_x, &lp.anchor_g};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = new_vector(pool, n);
    for (int32_t j = 0; j < n; j++) {
        const int kind = glc_random_index(random, 12);
        const double room = kind == 3 ? 0 : glc_random_uniform(random, 0.1, 2);
        lp.c[j] = glc_random_normal(random);
        lp.x[j] = glc_random_normal(random);
        lp.inside[j] = glc_random_normal(random);
        lp.lower[j] = kind == 0 || kind == 1 ? -INFINITY : lp.inside[j] - room;
        lp.upper[j] = kind == 0 || kind == 2 ? INFINITY : lp.inside[j] + room / 2;
    }
    return lp;
}

/* One step in one block. Returns |p - x|^2. */
static double step_block(const linear_system *system, int64_t block, instance *lp, double sigma,
                         double k)
{
    const int cols = system->recipe.cols;
    double w[MOST_COLS], gap[MOST_COLS], squares = 0;
    for (int64_t i = 0, j = block * cols; i < cols; i++, j++) {
        lp->x[j] = fmin(fmax(lp->v[j] - sigma * lp->c[j], lp->lower[j]), lp->upper[j]);
        w[i] = 2 * lp->x[j] - lp->v[j];
        gap[i] = w[i] - lp->inside[j];
    }
    for (int64_t i = 0, j = block * cols; i < cols; i++, j++) {
        const double p = w[i] - dot(system->projection + j * cols, gap, cols);
        lp->g[j] = (p - w[i]) / sigma;
        lp->v[j] = lp->anchor_v[j] / (k + 2) + (k + 1) / (k + 2) * (lp->v[j] + 2 * (p - lp->x[j]));
        squares += (p - lp->x[j]) * (p - lp->x[j]);
    }
    return squares;
}

glc_sums take_steps(const linear_system *system, instance *lp, glc_order order, int steps)
{
    glc_sums sums = {0};
    for (int32_t j = 0; order.age == 0 && j < system->w.cols; j++) {
        lp->anchor_v[j] = lp->v[j] = lp->x[j] + order.sigma * lp->g[j];
        lp->anchor_x[j] = lp->x[j];
        lp->anchor_g[j] = lp->g[j];
    }
    for (int block = 0; block < system->recipe.blocks; block++) {
        for (int step = 0; step < steps; step++) {
            const double squares = step_block(system, block, lp, order.sigma, order.age + step);
            sums.of[GLC_FIRST_RESIDUAL] += step == 0 ? squares : 0;
            sums.of[GLC_LAST_RESIDUAL] += step == steps - 1 ? squares : 0;
        }
    }
    for (int32_t j = 0; j < system->w.cols; j++) {
        sums.of[GLC_X_SIZE] += pow(lp->x[j], 2);
        sums.of[GLC_G_SIZE] += pow(lp->g[j], 2);
        sums.of[GLC_X_TRAVEL] += pow(lp->x[j] - lp->anchor_x[j], 2);
        sums.of[GLC_G_TRAVEL] += pow(lp->g[j] - lp->anchor_g[j], 2);
    }
    return sums;
}
