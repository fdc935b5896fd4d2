/* The answer in the caller's terms. */
#include "finish/simplex/state.h"

static void write_x(const glc_simplex *s, double *x)
{
    const glc_spx_form *form = &s->form;
    for (int32_t v = s->rows; v < s->variables; v++)
        x[form->outer[v]] = s->x[v] * form->scale[v];
    for (int32_t place = 0; place < s->rows; place++) {
        int32_t v = s->basic[place];
        if (v >= s->rows)
            x[form->outer[v]] = s->basic_x[place] * form->scale[v];
    }
    for (int32_t j = 0; j < s->variables - s->rows; j++)
        x[j] = glc_smaller(glc_larger(x[j], s->lp.col_lower[j]), s->lp.col_upper[j]);
}

void glc_simplex_point(const glc_simplex *simplex, double *x, double *y)
{
    const glc_simplex *s = simplex;
    bool is_ray = s->now.outcome == GLC_SIMPLEX_INFEASIBLE;
    write_x(s, x);
    for (int32_t i = 0; i < s->rows; i++) {
        double dual = s->y.value[i] / s->form.scale[i] * (s->state[i] != GLC_SPX_BASIC);
        y[i] = is_ray ? s->ray[i] : glc_spx_allowed_multiplier(&s->lp, i, dual);
    }
}

void glc_simplex_ray(const glc_simplex *simplex, double *ray)
{
    for (int32_t j = 0; j < simplex->variables - simplex->rows; j++)
        ray[j] = simplex->improving_ray[j];
}

void glc_simplex_basis(const glc_simplex *simplex, uint8_t *status)
{
    const glc_simplex *s = simplex;
    for (int32_t v = 0; v < s->variables; v++) {
        bool is_upper = s->x[v] == s->upper[v] && s->x[v] > s->lower[v];
        status[s->form.outer[v]] = s->state[v] == GLC_SPX_BASIC ? GLC_BASIC
                                   : is_upper                   ? GLC_AT_UPPER
                                                                : GLC_AT_LOWER;
    }
}

bool glc_spx_point_holds(glc_simplex *s)
{
    double *x = s->ray + s->rows, *y = s->ray;
    glc_simplex_point(s, x, y);
    glc_quality quality = glc_check_point(&s->checker, &s->lp, x, y);
    return (s->now.has_ray ? quality.primal_error : quality.error) <= s->now.tolerance;
}
