/* Runs the rules in passes, and builds the reduced family from what is left. */
#include <string.h>

#include "lp/presolve/replay.h"
#include "lp/presolve/rules.h"

/* A sweep is repeated while it removes one variable in WORTHWHILE. */
enum { MOST_PASSES = 12, WORTHWHILE = 500 };

enum { LARGE_MATRIX = 50000, LONG_LINE = 16 };

typedef glc_code sweep(glc_model *model, glc_error *err);

static void settle(glc_model *model)
{
    glc_queue_changed(model);
    glc_apply_simple_rules(model);
}

static glc_code run_sweeps(glc_model *model, sweep *const *sweeps, int count, glc_error *err)
{
    unsigned worthwhile = (1U << count) - 1;
    int idle = 0; /* sweeps since the last that removed anything */
    for (int pass = 0; pass < MOST_PASSES && worthwhile; pass++)
        for (int k = 0; k < count; k++) {
            const int64_t before = model->remaining;
            if (!(worthwhile >> k & 1))
                continue;
            GLC_PASS(sweeps[k](model, err));
            settle(model);
            idle = model->remaining < before ? 0 : idle + 1;
            if (idle == count)
                return GLC_OK;
            /* Each gets a second turn, to see what the others have done. */
            if (pass > 0 && (before - model->remaining) * WORTHWHILE <= model->remaining)
                worthwhile &= ~(1U << k);
        }
    return GLC_OK;
}

static void record_prices(glc_model *model)
{
    for (int32_t col = 0; col < model->cols; col++)
        if (!model->has_left[col] && model->lines[col].is_priced) {
            glc_entries entries = glc_record_entries(model, glc_read_line(model, col), -1);
            glc_record_step(model, (glc_tape_step){GLC_STEP_PRICE, .is_priced = true, .col = col,
                                                   .col_entries = entries});
        }
}

/* Slacks wait until the rest have had their turn, as they use up equations. */
static glc_code run_rules(glc_model *model, glc_error *err)
{
    static sweep *const sweeps[] = {glc_remove_dependent, glc_absorb_slacks, glc_remove_parallels,
                                    glc_fix_dominated, glc_substitute_columns};
    enum { ALL = sizeof sweeps / sizeof *sweeps, LATE = 2 };
    settle(model);
    GLC_PASS(run_sweeps(model, sweeps + LATE, ALL - LATE, err));
    GLC_PASS(run_sweeps(model, sweeps, ALL, err));
    record_prices(model);
    return glc_pool_status(model->pool, err);
}

static glc_code copy_tape(glc_pool *pool, const glc_model *model, glc_reductions *tape,
                          glc_error *err)
{
    glc_entry *entries = GLC_NEW(pool, glc_entry, model->recorded_count);
    tape->steps = GLC_NEW(pool, glc_tape_step, model->step_count);
    GLC_PASS(glc_pool_status(pool, err));
    tape->count = model->step_count;
    memcpy(entries, model->recorded, sizeof(glc_entry) * (size_t)model->recorded_count);
    for (int64_t s = 0; s < tape->count; s++) {
        glc_tape_step *step = &tape->steps[s];
        *step = model->steps[s];
        if (step->row_entries.at)
            step->row_entries.at = entries + (step->row_entries.at - model->recorded);
        if (step->col_entries.at)
            step->col_entries.at = entries + (step->col_entries.at - model->recorded);
    }
    for (int32_t col = 0; col < model->cols; col++)
        tape->costs_vary |= isnan(model->state.c[col]) != 0;
    return GLC_OK;
}

/* Lists those of `count` variables that have not left. All stay if `has_left` is NULL. */
static int32_t list_kept(const bool *has_left, int32_t count, int32_t *source)
{
    int32_t kept = 0;
    for (int32_t k = 0; k < count; k++)
        if (!has_left || !has_left[k])
            source[kept++] = k;
    return kept;
}

/* Reading by columns leaves each row sorted. */
static void fill_matrix(glc_model *model, glc_presolved *p)
{
    glc_sparse *a = &p->a;
    int64_t total = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        int32_t row = model->cols + p->row_source[i];
        model->place[row] = i;
        a->start[i + 1] = total;
        total += model->lines[row].degree;
    }
    for (int32_t j = 0; j < a->cols; j++) {
        glc_entries entries = glc_read_line(model, p->col_source[j]);
        for (int32_t k = 0; k < entries.count; k++) {
            int64_t place = a->start[model->place[entries.at[k].variable] + 1]++;
            a->index[place] = j;
            a->value[place] = entries.at[k].value;
        }
    }
}

static glc_code build_reduced(glc_pool *pool, glc_model *model, glc_presolved *p, glc_error *err)
{
    const int32_t cols = list_kept(model->has_left, model->cols, p->col_source),
                  rows = list_kept(model->has_left + model->cols, p->a.rows, p->row_source);
    GLC_PASS(glc_sparse_reserve(pool, rows, cols, model->nonzeros, &p->a, err));
    GLC_PASS(glc_shape_init(pool, rows, cols, &p->shape, err));
    fill_matrix(model, p);
    p->shape.is_empty = false;
    glc_gather_state(p, &model->state, true, &p->shape);
    for (int32_t j = 0; j < cols; j++)
        p->shape.col_width[j] = model->width[p->col_source[j]];
    for (int32_t i = 0; i < rows; i++)
        p->shape.row_width[i] = model->width[model->cols + p->row_source[i]];
    return GLC_OK;
}

/* A large matrix with only long lines, none of them free or fixed, is unlikely to repay even a
 * copy of it. Full rows vouch for the length of the columns. */
static bool is_plainly_dense(const glc_sparse *a, const glc_shape *shape)
{
    if (glc_nonzeros(a) < LARGE_MATRIX || !glc_is_dense(a))
        return false;
    int32_t full_rows = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        int64_t length = a->start[i + 1] - a->start[i];
        if (length < LONG_LINE || !glc_is_bounded(shape->row_lower[i], shape->row_upper[i]))
            return false;
        full_rows += length == a->cols;
    }
    for (int32_t j = 0; j < a->cols; j++)
        if (shape->col_width[j] == 0)
            return false;
    return full_rows >= LONG_LINE;
}

static glc_code reduce_family(glc_pool *pool, glc_reductions *tape, glc_presolved *presolved,
                              glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    glc_model model;
    GLC_TRY(glc_model_init(&scratch, &tape->original, &presolved->shape, &model, err));
    GLC_TRY(run_rules(&model, err));
    if (model.step_count > 0) {
        GLC_TRY(copy_tape(pool, &model, tape, err));
        GLC_TRY(build_reduced(pool, &model, presolved, err));
    }
done:
    glc_pool_release(&scratch);
    return st;
}

glc_code glc_presolve(glc_pool *pool, const glc_sparse *a, const glc_shape *shape, bool reduce,
                      glc_presolved *presolved, glc_error *err)
{
    glc_reductions *tape = GLC_NEW(pool, glc_reductions, 1);
    *presolved = (glc_presolved){*a, *shape, GLC_NEW(pool, int32_t, a->rows),
                                 GLC_NEW(pool, int32_t, a->cols), tape};
    glc_tape_step *no_steps = GLC_NEW(pool, glc_tape_step, 0);
    GLC_PASS(glc_pool_status(pool, err));
    *tape = (glc_reductions){.original = *a, .steps = no_steps};
    list_kept(NULL, a->rows, presolved->row_source);
    list_kept(NULL, a->cols, presolved->col_source);
    if (!reduce || is_plainly_dense(a, shape))
        return GLC_OK;
    if ((int64_t)a->rows + a->cols >= INT32_MAX)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%d rows and %d columns are too many to presolve",
                        a->rows, a->cols);
    return reduce_family(pool, tape, presolved, err);
}
