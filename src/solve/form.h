/* A family in one form, presolved or whole, with what the finishes share. Each of those is made by
 * the first thread that needs it. */
#ifndef GLC_SOLVE_FORM_H
#define GLC_SOLVE_FORM_H

#include <omp.h>

#include "finish/core/own.h"
#include "finish/newton/newton.h"
#include "finish/simplex/simplex.h"
#include "lp/presolve/presolve.h"

typedef enum glc_form_kind { GLC_PRESOLVED, GLC_WHOLE, GLC_FORMS } glc_form_kind;

typedef struct glc_family_form {
    const glc_sparse *a;
    const glc_shape *shape;
    bool reduce;

    omp_lock_t lock;
    glc_pool pool;
    const glc_presolved *presolved;
    const glc_newton_plan *newton;
    const glc_simplex_family *simplex;
    const glc_own_family *own;
} glc_family_form;

/* Borrows the matrix and the shape. */
void glc_form_open(glc_family_form *form, const glc_sparse *a, const glc_shape *shape, bool reduce);
void glc_form_close(glc_family_form *form);

/* Each makes sure of its member. The others need the first. */
glc_code glc_form_need_presolved(glc_family_form *form, glc_error *err);
glc_code glc_form_need_newton(glc_family_form *form, glc_error *err);
glc_code glc_form_need_simplex(glc_family_form *form, glc_error *err);
glc_code glc_form_need_own(glc_family_form *form, glc_error *err);

#endif
