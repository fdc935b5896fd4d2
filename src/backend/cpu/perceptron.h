/* A narrow perceptron over long planes, for tensor_kernels.c. It goes a stretch at a time, so the
 * hidden layer stays in the first cache, and going backwards it is computed again. */
#ifndef GLC_BACKEND_CPU_PERCEPTRON_H
#define GLC_BACKEND_CPU_PERCEPTRON_H

#include <string.h>

#include "backend/cpu/vector.h"

enum {
    STRETCH = GLC_STRETCH_BYTES / VECTOR_BYTES,
    TILE_ROWS = 4,
    TILE_COLS = REGISTERS / 8,
    PER_VECTOR = VECTOR_BYTES / sizeof(real)
};

/* A stretch of some planes. A layer's input has ones after the last, for the bias. */
struct planes {
    int32_t count;
    vector *of[GLC_MOST_FUSED + 1];
};

/* Entry (i, j) is at value[i * row_step + j * col_step]. */
struct weights {
    const real *value;
    int64_t row_step, col_step;
    bool has_bias;
};

typedef enum ending { STORE, RECTIFY, ADD, KEEP_WHERE_POSITIVE } ending;

GLC_INLINE void end_tile(vector *out, vector sum, ending end)
{
    typedef __typeof__(sum < 0) mask;
    if (end == RECTIFY)
        sum = (vector)((mask)sum & ~(sum < 0));
    if (end == KEEP_WHERE_POSITIVE)
        sum = (vector)((mask)sum & (*out > 0));
    if (end == ADD)
        sum += *out;
    *out = sum;
}

GLC_INLINE void layer_tile(struct weights w, const struct planes *in, const struct planes *out,
                           ending end, int32_t top, int rows, int at, int cols)
{
    const real *value = w.value + top * w.row_step;
    vector sum[TILE_ROWS][TILE_COLS];
    GLC_UNROLLED
    for (int k = 0; k < rows * cols; k++)
        sum[k / cols][k % cols] =
            (vector){0} + (w.has_bias ? value[k / cols * w.row_step + in->count] : 0);
    for (int32_t j = 0; j < in->count; j++, value += w.col_step) {
        const vector *x = in->of[j] + at;
        GLC_UNROLLED
        for (int k = 0; k < rows * cols; k++)
            sum[k / cols][k % cols] += value[k / cols * w.row_step] * x[k % cols];
    }
    GLC_UNROLLED
    for (int k = 0; k < rows * cols; k++)
        if (end != ADD || out->of[top + k / cols])
            end_tile(out->of[top + k / cols] + at + k % cols, sum[k / cols][k % cols], end);
}

GLC_INLINE void layer_strip(struct weights w, const struct planes *in, const struct planes *out,
                            ending end, int at, int cols)
{
    int32_t top = 0;
    for (; top + TILE_ROWS <= out->count; top += TILE_ROWS)
        layer_tile(w, in, out, end, top, TILE_ROWS, at, cols);
    for (; top < out->count; top++)
        layer_tile(w, in, out, end, top, 1, at, cols);
}

GLC_INLINE void layer(struct weights w, const struct planes *in, const struct planes *out,
                      ending end, int length)
{
    int at = 0;
    for (; at + TILE_COLS <= length; at += TILE_COLS)
        layer_strip(w, in, out, end, at, TILE_COLS);
    for (; at < length; at++)
        layer_strip(w, in, out, end, at, 1);
}

static struct weights forwards(const void *matrix, int32_t inputs)
{
    return (struct weights){matrix, inputs + 1, 1, true};
}

static struct weights backwards(const void *matrix, int32_t inputs)
{
    return (struct weights){matrix, 1, inputs + 1, false};
}

static void point_at_each(struct planes *planes, int32_t count, void *const *first, int64_t at)
{
    planes->count = count;
    for (int32_t k = 0; k < count; k++)
        planes->of[k] = first[k] ? (vector *)first[k] + at : NULL;
}

static void point_at(struct planes *planes, int32_t count, vector *first, int64_t stride)
{
    planes->count = count;
    for (int32_t k = 0; k < count; k++)
        planes->of[k] = first + k * stride;
}

static void run_hidden(const glc_perceptron_args *p, int64_t at, int length, struct planes *in,
                       const struct planes *hidden)
{
    point_at_each(in, p->inputs, p->in, at);
    layer(forwards(p->first, p->inputs), in, hidden, RECTIFY, length);
}

static void perceptron(const glc_perceptron_args *p, void *scratch)
{
    const int64_t vectors = p->count / PER_VECTOR;
    struct planes in, hidden, out;
    point_at(&hidden, p->hidden, scratch, STRETCH);
    for (int64_t at = 0; at < vectors; at += STRETCH) {
        const int length = (int)(vectors - at < STRETCH ? vectors - at : STRETCH);
        run_hidden(p, at, length, &in, &hidden);
        point_at(&out, p->outputs, (vector *)p->out + at, vectors);
        layer(forwards(p->second, p->hidden), &hidden, &out, STORE, length);
    }
}

/* Backwards */

/* A tile at an edge repeats the last plane, and drops those sums. */
GLC_INLINE void outer_tile(const struct planes *left, const struct planes *right, int32_t top,
                           int32_t first, int length, vector *totals)
{
    const int32_t rows = left->count, cols = right->count + 1;
    const vector *u[TILE_ROWS], *v[TILE_COLS];
    vector sum[TILE_ROWS * TILE_COLS] = {0};
    for (int i = 0; i < TILE_ROWS; i++)
        u[i] = left->of[top + i < rows ? top + i : rows - 1];
    for (int j = 0; j < TILE_COLS; j++)
        v[j] = right->of[first + j < cols ? first + j : cols - 1];
    for (int at = 0; at < length; at++) {
        GLC_UNROLLED
        for (int k = 0; k < TILE_ROWS * TILE_COLS; k++)
            sum[k] += u[k / TILE_COLS][at] * v[k % TILE_COLS][at];
    }
    GLC_UNROLLED
    for (int k = 0; k < TILE_ROWS * TILE_COLS; k++)
        if (top + k / TILE_COLS < rows && first + k % TILE_COLS < cols)
            totals[(top + k / TILE_COLS) * cols + first + k % TILE_COLS] += sum[k];
}

/* totals[i][j] += left[i] . right[j], with each product's lanes still apart. */
static void add_outer(const struct planes *left, const struct planes *right, int length,
                      vector *totals)
{
    for (int32_t top = 0; top < left->count; top += TILE_ROWS)
        for (int32_t first = 0; first <= right->count; first += TILE_COLS)
            outer_tile(left, right, top, first, length, totals);
}

static void add_totals(const vector *totals, int32_t count, real *gradient)
{
    for (int32_t k = 0; k < count; k++) {
        real sum = 0;
        for (int lane = 0; lane < PER_VECTOR; lane++)
            sum += totals[k][lane];
        gradient[k] += sum;
    }
}

static void perceptron_back(const glc_perceptron_args *p, void *scratch)
{
    const int64_t vectors = p->count / PER_VECTOR;
    const int32_t firsts = p->hidden * (p->inputs + 1), seconds = p->outputs * (p->hidden + 1);
    struct planes in, hidden, out_gradient, in_gradient;
    point_at(&hidden, p->hidden, scratch, STRETCH);
    vector *ones = (vector *)scratch + (int64_t)p->hidden * STRETCH, *totals = ones + STRETCH;
    in.of[p->inputs] = hidden.of[p->hidden] = ones;
    for (int at = 0; at < STRETCH; at++)
        ones[at] = (vector){0} + 1;
    memset(totals, 0, sizeof(vector) * (size_t)(firsts + seconds));
    for (int64_t at = 0; at < vectors; at += STRETCH) {
        const int length = (int)(vectors - at < STRETCH ? vectors - at : STRETCH);
        run_hidden(p, at, length, &in, &hidden);
        point_at(&out_gradient, p->outputs, (vector *)p->out_gradient + at, vectors);
        add_outer(&out_gradient, &hidden, length, totals + firsts);
        layer(backwards(p->second, p->hidden), &out_gradient, &hidden, KEEP_WHERE_POSITIVE, length);
        add_outer(&hidden, &in, length, totals);
        point_at_each(&in_gradient, p->inputs, p->in_gradient, at);
        layer(backwards(p->first, p->inputs), &hidden, &in_gradient, ADD, length);
    }
    add_totals(totals, firsts, p->first_gradient);
    add_totals(totals + firsts, seconds, p->second_gradient);
}

#endif
