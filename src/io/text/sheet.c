#include "io/text/sheet.h"

#include <stdio.h>

#include "base/format.h"
#include "io/text/halves.h"

enum { NAME_SIZE = GLC_LONGEST_NAME + 2 };

/* The nearest name that the format takes, which is empty if there is none. */
static glc_span mended(const glc_dialect *dialect, const char *given, char text[NAME_SIZE])
{
    if (!*given || strlen(given) > GLC_LONGEST_NAME)
        return glc_span_of("");
    snprintf(text, NAME_SIZE, "_%s", given);
    for (char *c = text; (c = strstr(c, GLC_UPPER_HALF));)
        *c = '_';
    return glc_span_of(dialect->mend_name(text + 1) ? text : text + 1);
}

typedef struct naming {
    const glc_dialect *dialect;
    glc_pool *pool;
    int32_t changed;
    glc_error example;
} naming;

/* Names that can stay are taken first, so that no mended or made-up name displaces one. */
static glc_code take_names(naming *n, char *const *given, int32_t count, const char *stem,
                           glc_names *taken, int32_t *number, glc_error *err)
{
    char text[NAME_SIZE];
    for (int32_t k = 0; k < count; k++) {
        const char *wanted = given ? given[k] : "";
        const glc_span name = mended(n->dialect, wanted, text);
        number[k] = -1;
        if (name.length > 0 && strcmp(name.text, wanted) == 0 && glc_names_find(taken, name) < 0)
            GLC_PASS(glc_names_enter(n->pool, taken, name, &number[k], err));
    }
    for (int32_t k = 0; k < count; k++) {
        if (number[k] >= 0)
            continue;
        glc_span name = mended(n->dialect, given ? given[k] : "", text);
        if (name.length == 0 || glc_names_find(taken, name) >= 0)
            name = glc_fresh_name(taken, stem, k, text);
        if (given && n->changed++ == 0)
            glc_describe(&n->example, "'%.100s' to '%s'", given[k], name.text);
        GLC_PASS(glc_names_enter(n->pool, taken, name, &number[k], err));
    }
    return GLC_OK;
}

static glc_code choose_names(naming *n, char *const *given, int32_t count, const char *stem,
                             glc_names *taken, const char ***names, glc_error *err)
{
    int32_t *number = GLC_NEW(n->pool, int32_t, count);
    *names = GLC_NEW(n->pool, const char *, count);
    GLC_PASS(glc_pool_status(n->pool, err));
    GLC_PASS(take_names(n, given, count, stem, taken, number, err));
    for (int32_t k = 0; k < count; k++)
        (*names)[k] = glc_name(taken, number[k]);
    return GLC_OK;
}

static glc_code lay_out_rows(const glc_dialect *dialect, const char **names, glc_sheet *s,
                             glc_error *err)
{
    s->rows = GLC_NEW(&s->pool, glc_sheet_row, 2 * (int64_t)s->a.rows);
    GLC_PASS(glc_pool_status(&s->pool, err));
    for (int32_t i = 0; i < s->a.rows; i++) {
        const double lower = glc_bound(s->lp.row_lower[i]), upper = glc_bound(s->lp.row_upper[i]);
        const bool whole = lower == upper || lower == -INFINITY || upper == INFINITY ||
                           (lower < upper && dialect->has_range(lower, upper));
        s->rows[s->row_count++] = (glc_sheet_row){i, lower, whole ? upper : INFINITY, names[i]};
        if (!whole)
            s->rows[s->row_count++] = (glc_sheet_row){
                i, -INFINITY, upper, glc_format_text(&s->pool, "%s" GLC_UPPER_HALF, names[i])};
    }
    return glc_pool_status(&s->pool, err);
}

static glc_code check_values(const char *what, const double *values, int64_t count,
                             bool may_be_infinite, glc_error *err)
{
    for (int64_t k = 0; k < count; k++)
        if (may_be_infinite ? isnan(values[k]) : !isfinite(values[k]))
            return GLC_FAIL(err, GLC_BAD_INPUT,
                            "entry %lld of '%s' is %g, which a model file cannot hold",
                            (long long)k, what, values[k]);
    return GLC_OK;
}

static glc_code check_instance(const glc_sheet *s, glc_error *err)
{
    const glc_instance *lp = &s->lp;
    const double *const parts[GLC_PARTS] = {lp->c,         lp->row_lower, lp->row_upper,
                                            lp->col_lower, lp->col_upper, &lp->offset};
    for (glc_part part = 0; part < GLC_PARTS; part++)
        GLC_PASS(check_values(glc_part_name(part), parts[part], glc_part_length(part, &s->a),
                              part != GLC_COST && part != GLC_OFFSET, err));
    return check_values("A", s->a.value, glc_nonzeros(&s->a), false, err);
}

glc_code glc_sheet_make(const glc_dialect *dialect, const glc_family *family, glc_instance lp,
                        const char *title, glc_sheet *sheet, glc_error *note, glc_error *err)
{
    char text[NAME_SIZE];
    const char **row_names;
    naming n = {.dialect = dialect, .pool = &sheet->pool};
    sheet->lp = lp;
    sheet->a = glc_matrix_of(&family->a, &lp);
    sheet->title = glc_span_copy(&sheet->pool, mended(dialect, title, text));
    GLC_PASS(check_instance(sheet, err));
    GLC_PASS(choose_names(&n, family->row_names, sheet->a.rows, "R", &sheet->taken_by_rows,
                          &row_names, err));
    GLC_PASS(choose_names(&n, family->col_names, sheet->a.cols, "C", &sheet->taken_by_cols,
                          &sheet->col_names, err));
    glc_fresh_name(&sheet->taken_by_rows, "OBJ", 0, sheet->objective_name);
    glc_describe(note, "%s", "");
    if (n.changed > 0)
        glc_describe(note,
                     "names that repeat or that the format cannot hold are changed (%d, first %s)",
                     n.changed, n.example.message);
    return lay_out_rows(dialect, row_names, sheet, err);
}

glc_row_side glc_row_side_of(glc_sheet_row row)
{
    if (row.lower == row.upper && isfinite(row.lower))
        return (glc_row_side){'E', row.lower};
    return row.upper == INFINITY ? (glc_row_side){'G', row.lower} : (glc_row_side){'L', row.upper};
}

void glc_print_bound(glc_printer *out, double bound)
{
    glc_print_number(out, isinf(bound) ? copysign(1e30, bound) : bound);
}
