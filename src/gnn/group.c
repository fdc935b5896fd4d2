#include "gnn/group.h"

#include "lp/checker.h"
#include "projection/splitting.h"

glc_code glc_graph_open(glc_graph *graph, glc_tape *tape, const glc_standard *standard,
                        const glc_projector *projector, glc_error *err)
{
    *graph = (glc_graph){standard, projector->equations, NULL};
    return tape->device->calls->pack_projection(tape->device, projector, &graph->w, err);
}

void glc_graph_release(glc_graph *graph)
{
    if (graph->w)
        graph->w->calls->release(graph->w);
    graph->w = NULL;
}

static int32_t variable_channels(const glc_group_stage *stage)
{
    return stage->is_for_loss ? GLC_VARIABLE_CHANNELS : GLC_IS_COLUMN;
}

static int32_t row_channels(const glc_group_stage *stage)
{
    return stage->is_for_loss ? GLC_ROW_CHANNELS : 1;
}

glc_code glc_stage_init(glc_pool *pool, const glc_graph *graph, int32_t lanes, bool is_for_loss,
                        glc_group_stage *stage, glc_error *err)
{
    const glc_equations *equations = graph->equations;
    const int64_t m = equations->w.rows, n = equations->w.cols;
    *stage = (glc_group_stage){.graph = graph, .lanes = lanes, .is_for_loss = is_for_loss};
    stage->variables = GLC_NEW(pool, double, n *lanes *variable_channels(stage));
    stage->rows = GLC_NEW(pool, double, m *lanes *row_channels(stage));
    stage->x_unit = GLC_NEW(pool, double, lanes);
    stage->c_unit = GLC_NEW(pool, double, lanes);
    stage->gap = GLC_NEW(pool, double, lanes);
    stage->x = GLC_NEW(pool, double, n *lanes);
    stage->y = GLC_NEW(pool, double, m *lanes);
    double *record = GLC_NEW(pool, double, glc_record_size(equations));
    GLC_PASS(glc_pool_status(pool, err));
    stage->record = glc_record_at(equations, record, 0);
    for (int32_t lane = 0; lane < lanes; lane++)
        stage->gap[lane] = 1;
    return GLC_OK;
}

/* In */

static double *at_variable(const glc_group_stage *stage, int channel, int32_t t, int32_t lane)
{
    const int64_t n = stage->graph->equations->w.cols;
    return &stage->variables[(channel * n + t) * stage->lanes + lane];
}

static double *at_row(const glc_group_stage *stage, int channel, int32_t k, int32_t lane)
{
    const int64_t m = stage->graph->equations->w.rows;
    return &stage->rows[(channel * m + k) * stage->lanes + lane];
}

static void set_variables(glc_group_stage *stage, int channel, int32_t lane, const double *values,
                          double unit)
{
    double *to = at_variable(stage, channel, 0, lane);
    const double inverse = 1 / unit;
    for (int64_t t = 0, n = stage->graph->equations->w.cols; t < n; t++)
        to[t * stage->lanes] = values[t] * inverse;
}

static void set_rows_for_loss(glc_group_stage *stage, int32_t lane, const glc_instance *lp)
{
    const glc_standard *standard = stage->graph->standard;
    double squares = 0;
    for (int32_t i = 0; i < standard->w.rows; i++)
        squares += pow(
            fmax(glc_finite_magnitude(lp->row_lower[i]), glc_finite_magnitude(lp->row_upper[i])),
            2);
    for (int32_t i = 0; i < standard->w.rows; i++) {
        const int32_t k = standard->equation_of[i];
        const double scale = standard->row_scale[i] / stage->x_unit[lane];
        if (k < 0)
            continue;
        *at_row(stage, GLC_ROW_LOWERS, k, lane) = lp->row_lower[i] * scale;
        *at_row(stage, GLC_ROW_UPPERS, k, lane) = lp->row_upper[i] * scale;
        *at_row(stage, GLC_ROW_UNIT, k, lane) = 1 / (scale * (1 + sqrt(squares)));
    }
}

static void set_columns_for_loss(glc_group_stage *stage, int32_t lane, const glc_instance *lp)
{
    const glc_standard *standard = stage->graph->standard;
    const double v = glc_unit_of(lp->c, standard->columns);
    const double size = v + glc_norm(lp->c, standard->columns);
    stage->gap[lane] = v / (stage->x_unit[lane] * stage->c_unit[lane]);
    for (int32_t j = 0; j < standard->columns; j++) {
        *at_variable(stage, GLC_IS_COLUMN, j, lane) = 1;
        *at_variable(stage, GLC_COLUMN_UNIT, j, lane) =
            stage->c_unit[lane] / (standard->scale[j] * size);
    }
}

/* Moves each variable that has two bounds towards their middle. A loose bound says nothing of the
 * answer's size, so none moves much further than the rows' bounds suggest. */
static void move_to_centre(const glc_graph *graph, glc_record record)
{
    const int32_t m = graph->equations->w.rows, n = graph->equations->w.cols;
    double squares = glc_dot(record.y, record.y, m) + glc_dot(record.x, record.x, n);
    for (int32_t t = graph->standard->columns; t < n; t++)
        squares += pow(
            fmax(glc_finite_magnitude(record.lower[t]), glc_finite_magnitude(record.upper[t])), 2);
    const double reach = squares > 0 ? 8 * sqrt(squares / n) : INFINITY;
    for (int32_t t = 0; t < n; t++)
        if (record.upper[t] - record.lower[t] < GLC_BIG_BOUND)
            record.x[t] = glc_clip((record.lower[t] + record.upper[t]) / 2, record.x[t] - reach,
                                   record.x[t] + reach);
}

/* The units are those in which the splitting's first step, from the centre, has a size of 1. */
void glc_stage_set(glc_group_stage *stage, int32_t lane, const glc_instance *lp)
{
    const glc_equations *equations = stage->graph->equations;
    const glc_record record = stage->record;
    const int32_t n = equations->w.cols;
    glc_standard_enter(stage->graph->standard, lp, record);
    move_to_centre(stage->graph, record);
    const double cost = glc_norm(record.c, n);
    const double c_unit = stage->c_unit[lane] = (cost > 0 ? cost : 1) / sqrt(n + (n == 0));
    const double x_unit = stage->x_unit[lane] =
        glc_pace_start(equations, record).order.sigma * c_unit;
    set_variables(stage, GLC_COSTS, lane, record.c, c_unit);
    set_variables(stage, GLC_LOWERS, lane, record.lower, x_unit);
    set_variables(stage, GLC_UPPERS, lane, record.upper, x_unit);
    set_variables(stage, GLC_CENTRE, lane, record.x, x_unit);
    for (int32_t k = 0; k < equations->w.rows; k++)
        *at_row(stage, GLC_RIGHT_SIDE, k, lane) = record.y[k] / x_unit;
    if (stage->is_for_loss) {
        set_rows_for_loss(stage, lane, lp);
        set_columns_for_loss(stage, lane, lp);
    }
}

/* Where rows depend on others y is not unique, but W'y is. */
void glc_stage_label(glc_group_stage *stage, int32_t lane, const double *x, const double *y)
{
    const glc_standard *standard = stage->graph->standard;
    const glc_record record = stage->record;
    glc_standard_start_at(standard, x, y, 0, record);
    set_variables(stage, GLC_LABEL_X, lane, record.x, stage->x_unit[lane]);
    glc_scale(record.x, 0, standard->w.cols);
    for (int32_t i = 0; i < standard->w.rows; i++)
        glc_row_add(&standard->w, i, y[i] / standard->row_scale[i], record.x);
    set_variables(stage, GLC_LABEL_G, lane, record.x, stage->c_unit[lane]);
}

glc_lp_group glc_stage_upload(const glc_group_stage *stage, glc_tape *tape)
{
    const glc_operator *w = stage->graph->w;
    glc_lp_group group = {
        .w = w,
        .variables = glc_planes_from(tape, variable_channels(stage), w->cols, stage->variables),
        .rows = glc_planes_from(tape, row_channels(stage), w->rows, stage->rows),
        .gap = glc_planes_from(tape, 1, 1, stage->gap),
        .mean = {{1 / fmax(1, w->cols)}}};
    group.c = glc_channel(tape, group.variables, GLC_COSTS);
    group.lower = glc_channel(tape, group.variables, GLC_LOWERS);
    group.upper = glc_channel(tape, group.variables, GLC_UPPERS);
    group.origin = glc_apply(tape, w, GLC_LIFT, glc_channel(tape, group.rows, GLC_RIGHT_SIDE));
    return group;
}

/* Out */

void glc_stage_download(glc_group_stage *stage, glc_tape *tape, const glc_guess *guess)
{
    glc_planes_read(tape, guess->x, stage->x);
    glc_planes_read(tape, guess->y, stage->y);
}

/* A value that is a bound to the device's precision is that bound exactly. */
void glc_stage_answer(glc_group_stage *stage, int32_t lane, const glc_instance *lp, double *x,
                      double *y)
{
    const glc_equations *equations = stage->graph->equations;
    const glc_record record = stage->record;
    glc_standard_enter(stage->graph->standard, lp, record);
    for (int32_t t = 0; t < equations->w.cols; t++) {
        const double value = stage->x[(int64_t)t * stage->lanes + lane];
        const bool at_lower = (float)value == (float)*at_variable(stage, GLC_LOWERS, t, lane);
        const bool at_upper = (float)value == (float)*at_variable(stage, GLC_UPPERS, t, lane);
        const double inside = value * stage->x_unit[lane];
        record.x[t] = at_lower ? record.lower[t] : at_upper ? record.upper[t] : inside;
    }
    for (int32_t k = 0; k < equations->w.rows; k++)
        record.y[k] = stage->y[(int64_t)k * stage->lanes + lane] * stage->c_unit[lane];
    glc_standard_leave(stage->graph->standard, lp, record.x, record.y, x, y);
}
