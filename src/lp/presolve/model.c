#include "lp/presolve/model.h"

#include <string.h>

enum { SHORT_LINE = 32, TAPE_PER_NONZERO = 6, WORK_PER_NONZERO = 50, ALLOWANCE = 256 };

static void fill_lines(glc_model *model, const glc_sparse *a, glc_entry *entries)
{
    glc_line *lines = model->lines;
    for (int64_t k = 0; k < glc_nonzeros(a); k++)
        lines[a->index[k]].degree++;
    for (int32_t i = 0; i < a->rows; i++)
        lines[a->cols + i].degree = (int32_t)(a->start[i + 1] - a->start[i]);
    for (int32_t v = 0; v < model->variables; v++) {
        lines[v].entries = entries;
        lines[v].capacity = lines[v].degree;
        lines[v].has_changed = true;
        entries += lines[v].degree;
    }
    for (int32_t i = 0; i < a->rows; i++) {
        glc_line *row = &lines[a->cols + i];
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            glc_line *col = &lines[a->index[k]];
            row->entries[row->length++] = (glc_entry){a->value[k], a->index[k]};
            col->entries[col->length++] = (glc_entry){a->value[k], a->cols + i};
        }
    }
}

static void join(double *to, const glc_sparse *a, const double *of_cols, const double *of_rows)
{
    memcpy(to, of_cols, sizeof(double) * (size_t)a->cols);
    memcpy(to + a->cols, of_rows, sizeof(double) * (size_t)a->rows);
}

glc_code glc_model_init(glc_pool *pool, const glc_sparse *a, const glc_shape *shape,
                        glc_model *model, glc_error *err)
{
    const int32_t variables = a->cols + a->rows;
    const int64_t nonzeros = glc_nonzeros(a), capacity = TAPE_PER_NONZERO * nonzeros;
    /* A column takes one step. A row takes one to leave, one just before, and two to be loosened:
     * once for itself, and once for the parallel row that it tightens. */
    const int64_t steps = a->cols + 4 * (int64_t)a->rows;
    *model = (glc_model){.pool = pool,
                         .cols = a->cols,
                         .variables = variables,
                         .lines = GLC_NEW(pool, glc_line, variables),
                         .has_left = GLC_NEW(pool, bool, variables),
                         .nonzeros = nonzeros,
                         .remaining = variables,
                         .state = {.c = GLC_NEW(pool, double, a->cols),
                                   .lower = GLC_NEW(pool, double, variables),
                                   .upper = GLC_NEW(pool, double, variables)},
                         .width = GLC_NEW(pool, double, variables),
                         .envelope = GLC_NEW(pool, glc_interval, a->cols),
                         .activities = GLC_NEW(pool, glc_activity, a->rows),
                         .place = GLC_NEW(pool, int32_t, variables),
                         .queue = GLC_NEW(pool, int32_t, variables),
                         .steps = GLC_NEW(pool, glc_tape_step, steps),
                         .recorded = GLC_NEW(pool, glc_entry, capacity),
                         .recorded_capacity = capacity,
                         .work_left = WORK_PER_NONZERO * (nonzeros + ALLOWANCE)};
    glc_entry *entries = GLC_NEW(pool, glc_entry, 2 * nonzeros);
    GLC_PASS(glc_pool_status(pool, err));
    fill_lines(model, a, entries);
    memcpy(model->state.c, shape->c, sizeof(double) * (size_t)a->cols);
    join(model->state.lower, a, shape->col_lower, shape->row_lower);
    join(model->state.upper, a, shape->col_upper, shape->row_upper);
    join(model->width, a, shape->col_width, shape->row_width);
    for (int32_t j = 0; j < a->cols; j++)
        model->envelope[j] = (glc_interval){fmax(shape->col_lower[j], -INFINITY),
                                            fmin(shape->col_upper[j], INFINITY)};
    return GLC_OK;
}

bool glc_has_side(const glc_model *model, int32_t variable, int side)
{
    return isfinite(glc_bound_on(model, variable, side)) || isfinite(model->width[variable]) ||
           (!glc_is_row(model, variable) && isfinite(glc_end(model->envelope[variable], side)));
}

static bool is_big(double value)
{
    return isfinite(value) && fabs(value) >= GLC_BIG_BOUND;
}

bool glc_has_big_bound(const glc_model *model, int32_t variable)
{
    return is_big(model->state.lower[variable]) || is_big(model->state.upper[variable]) ||
           is_big(model->width[variable]);
}

glc_entries glc_read_line(glc_model *model, int32_t variable)
{
    glc_line *line = &model->lines[variable];
    if (line->length != line->degree) {
        int32_t kept = 0;
        for (int32_t k = 0; k < line->length; k++) {
            line->entries[kept] = line->entries[k];
            kept += !model->has_left[line->entries[k].variable];
        }
        line->length = kept;
    }
    return (glc_entries){line->entries, line->length};
}

void glc_mark_places(glc_model *model, glc_entries entries, bool marked)
{
    for (int32_t k = 0; k < entries.count; k++)
        model->place[entries.at[k].variable] = marked ? k + 1 : 0;
}

static void enqueue(glc_model *model, int32_t variable)
{
    if (model->lines[variable].is_queued)
        return;
    int64_t tail = (int64_t)model->queue_head + model->queue_length++;
    model->queue[tail < model->variables ? tail : tail - model->variables] = variable;
    model->lines[variable].is_queued = true;
}

void glc_touch(glc_model *model, int32_t variable)
{
    glc_line *line = &model->lines[variable];
    double width = model->state.upper[variable] - model->state.lower[variable];
    if (!isnan(width))
        model->width[variable] = width;
    line->has_changed = true;
    line->has_activity = false;
    if (line->degree <= SHORT_LINE ||
        (!glc_is_row(model, variable) && glc_is_fixed(model, variable)))
        enqueue(model, variable);
}

void glc_touch_all(glc_model *model, glc_entries entries)
{
    for (int32_t k = 0; k < entries.count; k++)
        glc_touch(model, entries.at[k].variable);
}

void glc_queue_changed(glc_model *model)
{
    /* Rows go first, since their bounds on columns are the cheapest news. */
    for (int32_t v = model->variables - 1; v >= 0; v--)
        if (model->lines[v].has_changed && !model->has_left[v])
            enqueue(model, v);
}

int32_t glc_dequeue(glc_model *model)
{
    while (model->queue_length > 0) {
        int32_t variable = model->queue[model->queue_head++];
        model->queue_head = model->queue_head < model->variables ? model->queue_head : 0;
        model->queue_length--;
        model->lines[variable].is_queued = model->lines[variable].has_changed = false;
        if (!model->has_left[variable])
            return variable;
    }
    return -1;
}

void glc_set_envelope(glc_model *model, int32_t col, glc_interval envelope)
{
    if (envelope.lower == model->envelope[col].lower &&
        envelope.upper == model->envelope[col].upper)
        return;
    model->envelope[col] = envelope;
    glc_touch_all(model, glc_read_line(model, col));
}

void glc_remove(glc_model *model, int32_t variable)
{
    glc_entries entries = glc_read_line(model, variable);
    model->has_left[variable] = true;
    model->remaining--;
    model->nonzeros -= entries.count;
    for (int32_t k = 0; k < entries.count; k++) {
        model->lines[entries.at[k].variable].degree--;
        glc_touch(model, entries.at[k].variable);
    }
}

bool glc_tape_has_room(const glc_model *model, int64_t entries)
{
    return model->recorded_count + entries + 2 * model->nonzeros <= model->recorded_capacity;
}

glc_entries glc_record_entries(glc_model *model, glc_entries entries, int32_t except)
{
    glc_entries copy = {model->recorded + model->recorded_count, 0};
    for (int32_t k = 0; k < entries.count; k++)
        if (entries.at[k].variable != except)
            copy.at[copy.count++] = entries.at[k];
    model->recorded_count += copy.count;
    return copy;
}

glc_tape_step *glc_record_step(glc_model *model, glc_tape_step step)
{
    glc_tape_step *recorded = &model->steps[model->step_count++];
    glc_memo memo;
    *recorded = step;
    glc_advance_costs(recorded, 1, model->state.c);
    glc_advance_bounds(recorded, 1, &model->state, &memo);
    return recorded;
}
