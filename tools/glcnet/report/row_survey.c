#include "row_survey.h"

#include "binding.h"
#include "tally.h"

enum { BLOCK_VALUES = 1 << 17 };

/* The reading of one family. */
typedef struct reading {
    row_survey *survey;
    glc_stored *stored;
    glc_stored_rows rows;
    int first_conflict;
    int64_t optimal, infeasible;
    int64_t *binding, *in_rays; /* [rows] */
    double *dual_sum;           /* [rows] of magnitudes */
    glc_pool pool;
} reading;

static bool outranks(const ranked_row *a, const ranked_row *b)
{
    return a->count != b->count ? a->count > b->count : fabs(a->weight) > fabs(b->weight);
}

static void offer(ranking *list, ranked_row row)
{
    int place = list->count;
    list->offered++;
    list->count += list->count < MOST_RANKED;
    for (; place > 0 && outranks(&row, &list->row[place - 1]); place--)
        if (place < MOST_RANKED)
            list->row[place] = list->row[place - 1];
    if (place < MOST_RANKED)
        list->row[place] = row;
}

/* Only those that have kept their place are looked up. */
static glc_code name_rows(const reading *r, ranking *list, glc_error *err)
{
    for (ranked_row *ranked = list->row; ranked < list->row + list->count; ranked++)
        if (ranked->row.family == r->stored->name)
            GLC_PASS(glc_stored_name(r->stored, "row_names", ranked->row.index, &r->survey->pool,
                                     &ranked->row.name, err));
    return GLC_OK;
}

static item item_at(const reading *r, int64_t index)
{
    return (item){r->stored->name, NULL, index};
}

/* Rays */

/* NULL if it is new and there is no room. */
static conflict *conflict_with(const reading *r, uint64_t key)
{
    row_survey *s = r->survey;
    for (int k = r->first_conflict; k < s->conflicts; k++)
        if (s->conflict[k].key == key)
            return &s->conflict[k];
    if (s->conflicts == MOST_CONFLICTS)
        return NULL;
    s->conflict[s->conflicts].key = key;
    return &s->conflict[s->conflicts++];
}

static glc_code add_to_conflict(const reading *r, conflict *c, int64_t instance, const double *ray,
                                double threshold, glc_error *err)
{
    if (c->instances++ >= MOST_EXAMPLES)
        return GLC_OK;
    item *example = &c->example[c->instances - 1];
    *example = item_at(r, instance);
    GLC_PASS(glc_stored_name(r->stored, "names", instance, &r->survey->pool, &example->name, err));
    if (c->instances > 1)
        return GLC_OK;
    for (int32_t i = 0; i < r->rows.count; i++)
        if (fabs(ray[i]) > threshold)
            offer(&c->rows, (ranked_row){item_at(r, i), .weight = ray[i]});
    return name_rows(r, &c->rows, err);
}

static glc_code add_ray(reading *r, int64_t instance, const double *ray, glc_error *err)
{
    const double threshold = binding_threshold(ray, r->rows.count, 0);
    const uint64_t fnv_prime = 0x100000001b3;
    uint64_t key = 1;
    for (int32_t i = 0; i < r->rows.count; i++)
        if (fabs(ray[i]) > threshold) {
            r->in_rays[i]++;
            key = (key ^ (2 * (uint64_t)i + 2 + (ray[i] > 0))) * fnv_prime;
        }
    conflict *c = conflict_with(r, key);
    r->survey->unlisted += !c;
    return c ? add_to_conflict(r, c, instance, ray, threshold, err) : GLC_OK;
}

/* Instances */

static void add_duals(reading *r, const double *y, double error)
{
    const double threshold = binding_threshold(y, r->rows.count, error);
    for (int32_t i = 0; i < r->rows.count; i++) {
        const bool binds = fabs(y[i]) > threshold;
        r->binding[i] += binds;
        r->dual_sum[i] += binds ? fabs(y[i]) : 0;
    }
}

static glc_code add_block(reading *r, const glc_stored_block *block, glc_error *err)
{
    for (int64_t i = 0; i < block->count; i++) {
        const glc_status status = stored_status(block, i);
        const double *duals = block->field[GLC_FIELD_Y], *ray = block->witness[GLC_FARKAS_RAY][i];
        const double *y = duals ? duals + i * r->rows.count : NULL;
        r->optimal += status == GLC_OPTIMAL;
        r->infeasible += status == GLC_INFEASIBLE;
        if (status == GLC_OPTIMAL && y)
            add_duals(r, y, block->field[GLC_FIELD_ERROR][i]);
        else if (status == GLC_INFEASIBLE && (ray || y))
            GLC_PASS(add_ray(r, block->first + i, ray ? ray : y, err));
        else if (status == GLC_INFEASIBLE)
            r->survey->unlisted++;
    }
    return GLC_OK;
}

static glc_code rank_rows(const reading *r, glc_error *err)
{
    row_survey *s = r->survey;
    const bool has_duals = !r->stored->trimming.y.entries.index;
    const int64_t counted = has_duals ? r->optimal : r->rows.binding_total;
    s->is_partial = s->is_partial || counted < r->optimal;
    for (int32_t i = 0; i < r->rows.count; i++) {
        const int64_t count = r->rows.binding ? r->rows.binding[i] : r->binding[i];
        const double mean = has_duals && count > 0 ? r->dual_sum[i] / (double)count : NAN;
        if (count > 0)
            offer(r->rows.is_equality[i] ? &s->equalities : &s->inequalities,
                  (ranked_row){item_at(r, i), count, counted, mean});
        if (r->in_rays[i] > 1)
            offer(&s->in_rays, (ranked_row){item_at(r, i), r->in_rays[i], r->infeasible, NAN});
    }
    GLC_PASS(name_rows(r, &s->inequalities, err));
    GLC_PASS(name_rows(r, &s->equalities, err));
    return name_rows(r, &s->in_rays, err);
}

glc_code survey_rows(row_survey *survey, glc_stored *stored, glc_error *err)
{
    glc_code st = GLC_OK;
    reading r = {.survey = survey, .stored = stored, .first_conflict = survey->conflicts};
    glc_stored_block block = {0};
    GLC_TRY(glc_stored_read_rows(stored, &r.pool, &r.rows, err));
    r.binding = GLC_NEW(&r.pool, int64_t, r.rows.count);
    r.in_rays = GLC_NEW(&r.pool, int64_t, r.rows.count);
    r.dual_sum = GLC_NEW(&r.pool, double, r.rows.count);
    GLC_TRY(glc_pool_status(&r.pool, err));
    const int64_t capacity = 16 + BLOCK_VALUES / ((int64_t)r.rows.count + GLC_FIELDS);
    for (int64_t first = 0; first < stored->count; first += capacity) {
        GLC_TRY(glc_stored_read(stored, first, capacity, &block, err));
        GLC_TRY(glc_stored_read_duals(stored, &block, err));
        GLC_TRY(add_block(&r, &block, err));
    }
    st = rank_rows(&r, err);
done:
    glc_pool_release(&block.pool);
    glc_pool_release(&r.pool);
    return st;
}
