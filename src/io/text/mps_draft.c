#include "io/text/mps_draft.h"

#include <inttypes.h>
#include <stdio.h>

#include "lp/generate/prototype.h"

enum { OBJECTIVE = -1, DROPPED = -2 };

typedef struct recipe {
    const glc_mps_draft *draft;
    int32_t *place; /* of each of the draft's rows: a row of A, OBJECTIVE or DROPPED */
    int32_t rows;
} recipe;

void glc_mps_remark_on(glc_mps_draft *draft, glc_mps_remark remark, glc_span example)
{
    if (draft->remarks[remark].count++ == 0)
        snprintf(draft->remarks[remark].example, sizeof draft->remarks[remark].example, "%.*s",
                 GLC_SHOWN(example));
}

static void write_note(const glc_mps_draft *draft, glc_error *note)
{
    static const char *const texts[GLC_MPS_REMARKS] = {
        [GLC_MPS_RELAXED] = "integer columns are relaxed to continuous ones",
        [GLC_MPS_MADE_BINARY] = "integer columns with no bound lie in 0..1",
        [GLC_MPS_LOWER_DROPPED] = "a negative upper bound with no lower bound makes that -inf",
        [GLC_MPS_SUMMED] = "repeated entries of a column are summed",
        [GLC_MPS_SCATTERED] = "the separate pieces of a column are added up",
        [GLC_MPS_BOUND_REPLACED] = "a bound given twice takes its later value",
        [GLC_MPS_SET_SKIPPED] = "lines of RHS, RANGES or BOUNDS sets after the first are ignored",
        [GLC_MPS_FREE_ROW] = "N rows other than the objective are dropped",
        [GLC_MPS_TRAILING_TEXT] = "lines after ENDATA are ignored"};
    glc_error all = {""};
    if (draft->comment_says_maximise && !draft->has_sense)
        glc_describe(&all, "a comment says to maximise, but with no OBJSENSE it is minimised");
    for (glc_mps_remark remark = 0; remark < GLC_MPS_REMARKS; remark++) {
        int64_t count = draft->remarks[remark].count;
        glc_error before = all;
        if (count > 0)
            glc_describe(&all, "%s%s%s (%" PRId64 ", first '%s')", before.message,
                         *before.message ? "; " : "", texts[remark], count,
                         draft->remarks[remark].example);
    }
    glc_describe(note, "%s", all.message);
}

static void settle_bounds(glc_mps_draft *draft, int32_t j)
{
    glc_mps_column *col = (glc_mps_column *)draft->cols.items + j;
    glc_span name = glc_span_of(glc_name(&draft->col_names, j));
    if (col->is_integer)
        glc_mps_remark_on(draft, GLC_MPS_RELAXED, name);
    if (col->is_integer && isnan(col->lower) && isnan(col->upper)) {
        glc_mps_remark_on(draft, GLC_MPS_MADE_BINARY, name);
        col->upper = 1;
    }
    if (isnan(col->upper))
        col->upper = INFINITY;
    if (isnan(col->lower) && col->upper < 0) {
        glc_mps_remark_on(draft, GLC_MPS_LOWER_DROPPED, name);
        col->lower = -INFINITY;
    }
    if (isnan(col->lower))
        col->lower = 0;
}

static glc_code place_rows(glc_mps_draft *draft, recipe *r, glc_error *err)
{
    const glc_mps_row *rows = draft->rows.items;
    const char *wanted = draft->objective_name;
    bool has_objective = false;
    *r = (recipe){draft, GLC_NEW(&draft->pool, int32_t, draft->rows.count), 0};
    GLC_PASS(glc_pool_status(&draft->pool, err));
    for (int32_t i = 0; i < draft->rows.count; i++) {
        if (rows[i].type != 'N') {
            r->place[i] = r->rows++;
        } else if (wanted ? glc_name_is(&draft->row_names, i, glc_span_of(wanted))
                          : !has_objective) {
            r->place[i] = OBJECTIVE;
            has_objective = true;
        } else {
            r->place[i] = DROPPED;
            glc_mps_remark_on(draft, GLC_MPS_FREE_ROW, glc_span_of(glc_name(&draft->row_names, i)));
        }
    }
    if (wanted && !has_objective)
        return GLC_FAIL(err, GLC_BAD_INPUT, "OBJNAME gives '%s', which is not an N row", wanted);
    return GLC_OK;
}

static void bound_row(glc_mps_row row, double *lower, double *upper)
{
    double rhs = isnan(row.rhs) ? 0 : row.rhs;
    double width = !isnan(row.range) ? fabs(row.range) : row.type == 'E' ? 0 : INFINITY;
    *lower = *upper = rhs;
    if (row.type == 'L' || (row.type == 'E' && row.range < 0))
        *lower = isinf(width) ? -INFINITY : rhs - width;
    else
        *upper = isinf(width) ? INFINITY : rhs + width;
}

static glc_code build(glc_prototype *p, const void *given, glc_error *err)
{
    const recipe *r = given;
    const glc_mps_draft *draft = r->draft;
    const glc_mps_row *rows = draft->rows.items;
    const glc_mps_column *cols = draft->cols.items;
    const glc_mps_entry *entries = draft->entries.items;
    GLC_PASS(glc_prototype_reserve(p, r->rows, draft->cols.count, draft->entries.count, err));
    char **row_names = GLC_NEW(&p->scratch, char *, r->rows);
    char **col_names = GLC_NEW(&p->scratch, char *, draft->cols.count);
    GLC_PASS(glc_pool_status(&p->scratch, err));

    for (int32_t i = 0; i < draft->rows.count; i++) {
        int32_t place = r->place[i];
        if (place >= 0) {
            row_names[place] = glc_name(&draft->row_names, i);
            bound_row(rows[i], &p->part[GLC_ROW_LOWER][place], &p->part[GLC_ROW_UPPER][place]);
        } else if (place == OBJECTIVE && !isnan(rows[i].rhs)) {
            *p->part[GLC_OFFSET] -= rows[i].rhs;
        }
    }
    for (int32_t j = 0; j < draft->cols.count; j++) {
        col_names[j] = glc_name(&draft->col_names, j);
        p->part[GLC_COL_LOWER][j] = cols[j].lower;
        p->part[GLC_COL_UPPER][j] = cols[j].upper;
    }
    for (int32_t k = 0; k < draft->entries.count; k++) {
        int32_t place = r->place[entries[k].row];
        if (place >= 0)
            glc_prototype_put(p, place, entries[k].col, entries[k].value);
        else if (place == OBJECTIVE)
            p->part[GLC_COST][entries[k].col] += entries[k].value;
    }
    p->family.sense = draft->sense;
    return glc_prototype_name(p, row_names, col_names, err);
}

glc_code glc_mps_finish(glc_mps_draft *draft, glc_family **family, glc_error *note, glc_error *err)
{
    recipe r;
    GLC_PASS(place_rows(draft, &r, err));
    for (int32_t j = 0; j < draft->cols.count; j++)
        settle_bounds(draft, j);
    GLC_PASS(glc_prototype_create(build, &r, (glc_series){.count = 1}, family, err));
    write_note(draft, note);
    return GLC_OK;
}
