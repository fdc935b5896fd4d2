/* Writing the part of the LP format that CPLEX, Gurobi and HiGHS all read alike. */
#include "io/text/lp.h"
#include "io/text/lp_tokens.h"
#include "io/text/sheet.h"

enum { LINE_WIDTH = 80 };

static bool is_reserved(const char *name)
{
    static const char *const words[] = {"free", "inf", "infinity", "nan"};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++)
        if (glc_span_is(glc_span_of(name), words[k]))
            return true;
    return glc_lp_keyword_at(name).section || strcmp(name, GLC_LP_CONSTANT) == 0;
}

static bool mend_name(char *name)
{
    for (char *c = name; *c; c++) {
        if (*c == '[' || *c == ']') {
            *c = *c == '[' ? '(' : ')';
        } else if ((unsigned char)*c < ' ' || glc_lp_ends_name(c) || (!c[1] && strchr(",;", *c))) {
            for (char *rest = c + 1; (*rest & 0xC0) == 0x80; rest++) /* of a UTF-8 character */
                *rest = '_';
            *c = '_';
        }
    }
    return glc_is_digit(*name) || strchr(".,;(/", *name) || is_reserved(name);
}

/* Neither HiGHS nor Gurobi reads a row with two relations. */
static bool has_range(double lower, double upper)
{
    (void)lower, (void)upper;
    return false;
}

static void print_term(glc_printer *out, double coefficient, const char *name)
{
    if (out->column > LINE_WIDTH) {
        glc_print_line(out, "");
        glc_print(out, "  ");
    }
    glc_print(out, coefficient < 0 ? " - " : " + ");
    if (fabs(coefficient) != 1) {
        glc_print_number(out, fabs(coefficient));
        glc_print(out, " ");
    }
    glc_print(out, name);
}

static void print_label(glc_printer *out, const char *name)
{
    glc_print(out, " ");
    glc_print(out, name);
    glc_print(out, ":");
}

/* Readers number the columns as they meet them, so every column is listed, even at no cost. */
static void print_objective(const glc_sheet *s, glc_printer *out)
{
    glc_print_line(out, s->lp.sense == GLC_MAXIMISE ? "Maximize" : "Minimize");
    print_label(out, s->objective_name);
    for (int32_t j = 0; j < s->a.cols; j++)
        print_term(out, s->lp.c[j], s->col_names[j]);
    if (s->lp.offset != 0)
        print_term(out, s->lp.offset, GLC_LP_CONSTANT);
    glc_print_line(out, "");
}

static void print_row(const glc_sheet *s, glc_sheet_row row, glc_printer *out)
{
    const glc_sparse *a = &s->a;
    const glc_row_side side = glc_row_side_of(row);
    print_label(out, row.name);
    for (int64_t k = a->start[row.source]; k < a->start[row.source + 1]; k++)
        print_term(out, a->value[k], s->col_names[a->index[k]]);
    if (a->start[row.source] == a->start[row.source + 1] && a->cols > 0)
        print_term(out, 0, s->col_names[0]);
    glc_print(out, side.type == 'E' ? " = " : side.type == 'L' ? " <= " : " >= ");
    glc_print_bound(out, side.rhs);
    glc_print_line(out, "");
}

static void print_bounds(glc_printer *out, const char *name, double lower, double upper)
{
    if (lower == 0 && upper == INFINITY)
        return;
    glc_print(out, " ");
    if (lower != upper && upper != INFINITY) {
        glc_print_number(out, lower);
        glc_print(out, " <= ");
    }
    glc_print(out, name);
    if (lower == -INFINITY && upper == INFINITY) {
        glc_print_line(out, " free");
        return;
    }
    glc_print(out, lower == upper ? " = " : upper == INFINITY ? " >= " : " <= ");
    glc_print_bound(out, upper == INFINITY ? lower : upper);
    glc_print_line(out, "");
}

static glc_code print_model(glc_sheet *s, glc_printer *out, glc_error *err)
{
    (void)err;
    glc_print(out, "\\ Problem name: ");
    glc_print_line(out, s->title);
    print_objective(s, out);
    glc_print_line(out, "Subject To");
    for (int32_t r = 0; r < s->row_count; r++)
        print_row(s, s->rows[r], out);
    glc_print_line(out, "Bounds");
    for (int32_t j = 0; j < s->a.cols; j++)
        print_bounds(out, s->col_names[j], glc_bound(s->lp.col_lower[j]),
                     glc_bound(s->lp.col_upper[j]));
    if (s->lp.offset != 0)
        print_bounds(out, GLC_LP_CONSTANT, 1, 1);
    glc_print_line(out, "End");
    return GLC_OK;
}

const glc_dialect glc_lp_dialect = {mend_name, has_range, print_model};
