/* The entropic layer: what it prepares of a matrix, and how a call reaches a back end. */
#include <inttypes.h>
#include <math.h>

#include "backend/entropic/backend.h"
#include "backend/plugin.h"
#include "projection/layers/layer.h"

typedef struct glc_entropic {
    glc_layer head;
    glc_entropic_matrix matrix;
    glc_analysis analysis;
} glc_entropic;

struct trace {
    glc_layer_trace head;
    double *multipliers;
};

static glc_entropic_row describe_row(const glc_sparse *a, int32_t i)
{
    const int64_t first = a->start[i], length = glc_row_length(a, i);
    glc_entropic_row row = {.first = first,
                            .length = (int32_t)length,
                            .is_run = length >= 8 &&
                                      a->index[first + length - 1] - a->index[first] == length - 1,
                            .is_uniform = length > 0,
                            .largest = length > 0 ? glc_largest(a->value + first, length) : 1};
    for (int64_t k = 1; k < length; k++)
        row.is_uniform &= a->value[first + k] == a->value[first];
    return row;
}

/* A row joins the group after the last one that touches its columns. */
static glc_code group_rows(glc_entropic *layer, glc_error *err)
{
    const glc_sparse *a = &layer->head.a;
    glc_pool *pool = &layer->head.pool;
    int32_t *first_free = GLC_NEW(pool, int32_t, a->cols);
    int32_t *group = GLC_NEW(pool, int32_t, a->rows), *member = GLC_NEW(pool, int32_t, a->rows);
    int32_t *start = GLC_NEW(pool, int32_t, (int64_t)a->rows + 2), groups = 0;
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t i = 0; i < a->rows; i++) {
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            group[i] = first_free[a->index[k]] > group[i] ? first_free[a->index[k]] : group[i];
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            first_free[a->index[k]] = group[i] + 1;
        groups = group[i] < groups ? groups : group[i] + 1;
        start[group[i] + 2]++;
    }
    for (int32_t g = 0; g < groups; g++)
        start[g + 2] += start[g + 1];
    for (int32_t i = 0; i < a->rows; i++)
        member[start[group[i] + 1]++] = i;
    layer->matrix.groups = groups;
    layer->matrix.group_start = start;
    layer->matrix.member = member;
    return GLC_OK;
}

/* Work is counted in about nanoseconds. */
static double sweeps_per_newton(const glc_entropic *layer)
{
    const glc_entropic_matrix *a = &layer->matrix;
    double sweep = 1, newton = 500 + layer->analysis.factor_work + layer->analysis.solve_work;
    for (int32_t i = 0; i < a->rows; i++) {
        const double length = a->row[i].length;
        sweep += a->row[i].is_uniform ? 40 + 2 * length : 200 + 5 * length;
        newton += 20 + 2 * length;
    }
    return newton / sweep;
}

static glc_code prepare(glc_layer *head, glc_error *err)
{
    glc_entropic *layer = (glc_entropic *)head;
    const glc_sparse *a = &head->a;
    glc_entropic_row *rows = GLC_NEW(&head->pool, glc_entropic_row, a->rows);
    GLC_PASS(glc_pool_status(&head->pool, err));
    for (int32_t i = 0; i < a->rows; i++)
        rows[i] = describe_row(a, i);
    layer->matrix = (glc_entropic_matrix){
        .rows = a->rows, .cols = a->cols, .row = rows, .index = a->index, .value = a->value};
    GLC_PASS(group_rows(layer, err));
    GLC_PASS(glc_analyse(&head->pool, a, false, &layer->analysis, err));
    layer->matrix.sweeps_per_newton = sweeps_per_newton(layer);
    return GLC_OK;
}

static glc_code report(const glc_entropic_failure *failure, glc_error *err)
{
    static const struct {
        glc_code code;
        const char *before, *after; /* the place */
    } faults[] = {
        [GLC_SAMPLE_HAS_BAD_Y] = {GLC_BAD_INPUT, "y / temperature is NaN or +inf in column", ""},
        [GLC_SAMPLE_HAS_NAN_BOUND] = {GLC_BAD_INPUT, "a bound of row", " is NaN"},
        [GLC_SAMPLE_HAS_CROSSED_BOUNDS] = {GLC_BAD_INPUT, "the constraints cannot be met: row",
                                           " has its lower bound above its upper bound"},
        [GLC_SAMPLE_HAS_IMPOSSIBLE_ROW] = {GLC_BAD_INPUT, "the constraints cannot be met: row",
                                           " is out of reach of x >= 0"},
        [GLC_SAMPLE_IS_INFEASIBLE] = {GLC_BAD_INPUT, "the constraints cannot be met: row",
                                      " conflicts with others, given x >= 0"},
        [GLC_SAMPLE_IS_UNFINISHED] = {GLC_NUMERICS_FAILED,
                                      "the constraints cannot be met to the tolerance: row",
                                      " stays off its bound"},
        [GLC_SAMPLE_NEEDS_DOUBLES] = {GLC_NUMERICS_FAILED,
                                      "the constraints cannot be met to the tolerance: row",
                                      " is lost in the rounding of float32"},
        [GLC_SAMPLE_OVERFLOWS] = {GLC_NUMERICS_FAILED, "x overflows in column",
                                  ": bound it with a row, or raise the temperature"}};
    const glc_entropic_fault fault = failure->outcome.fault;
    if (fault == GLC_SAMPLE_IS_FINE)
        return GLC_OK;
    return GLC_FAIL(err, faults[fault].code, "sample %" PRId64 ": %s %d%s", failure->sample,
                    faults[fault].before, failure->outcome.place, faults[fault].after);
}

static glc_code run(glc_entropic *layer, const glc_entropic_job *job, glc_error *err)
{
    const glc_analysed matrix = {&layer->head.a, &layer->analysis};
    glc_entropic_failure failure = {0};
    const glc_plugin *plugin = NULL;
    if (job->call.gpu)
        GLC_PASS(glc_load_cuda_plugin(&plugin, err));
    GLC_PASS((plugin ? plugin->entropic->run : glc_entropic_on_cpu)(&matrix, job, &failure, err));
    return report(&failure, err);
}

static glc_code forward(glc_layer *head, const glc_layer_call *call, const glc_layer_data *inputs,
                        void *x, glc_layer_trace *trace, glc_error *err)
{
    glc_entropic *layer = (glc_entropic *)head;
    glc_entropic_job job = {
        .a = layer->matrix, .call = *call, .inputs = *inputs, .x = {x, head->a.cols}};
    if (call->iterations > INT32_MAX)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the layer takes at most %d iterations", INT32_MAX);
    if (trace && call->iterations == 0) {
        job.multipliers = GLC_NEW(&trace->pool, double, call->count * head->a.rows);
        ((struct trace *)trace)->multipliers = job.multipliers;
        GLC_PASS(glc_pool_status(&trace->pool, err));
    }
    return run(layer, &job, err);
}

static glc_code backward(const glc_layer_trace *trace, const glc_layer_data *inputs, const void *x,
                         const void *x_gradient, const glc_layer_data *gradients, glc_error *err)
{
    glc_entropic *layer = (glc_entropic *)trace->layer;
    const glc_entropic_job job = {.a = layer->matrix,
                                  .call = trace->call,
                                  .is_backward = true,
                                  .inputs = *inputs,
                                  .gradients = *gradients,
                                  .x = {(void *)x, layer->matrix.cols},
                                  .x_gradient = {(void *)x_gradient, layer->matrix.cols},
                                  .multipliers = ((const struct trace *)trace)->multipliers};
    return run(layer, &job, err);
}

const glc_layer_methods glc_entropic_layer = {
    sizeof(glc_entropic), sizeof(struct trace), prepare, NULL, forward, backward};
