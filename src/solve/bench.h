/* One thread's room for working on a family's instances. Its tools are made when first needed. */
#ifndef GLC_SOLVE_BENCH_H
#define GLC_SOLVE_BENCH_H

#include "lp/checker.h"
#include "solve/form.h"

/* For one form of the family, and in its terms. */
typedef struct glc_tools {
    glc_family_form *form;
    glc_pool pool;
    glc_reduced reduced;
    double *x, *y, *ray;
    glc_newton *newton;
    glc_simplex *simplex;
    glc_own_core *own_core;
} glc_tools;

typedef struct glc_bench {
    glc_pool pool;
    glc_family_form *forms;
    int threads; /* that one instance may use */
    glc_checker checker;
    double *x, *y, *ray; /* in the user's terms */
    glc_tools tools[GLC_FORMS];
} glc_bench;

/* Borrows the forms. It allocates nothing, so that a bench that is never used costs nothing. */
glc_bench glc_bench_for(glc_family_form *forms, int threads);
void glc_bench_release(glc_bench *bench);

/* Readies the bench's own members, and those of its tools for that form up to `ray`. */
glc_code glc_bench_tools(glc_bench *bench, glc_form_kind kind, glc_tools **tools, glc_error *err);

glc_code glc_tools_need_newton(glc_tools *tools, int threads, glc_error *err);
glc_code glc_tools_need_simplex(glc_tools *tools, glc_error *err);
glc_code glc_tools_need_own_core(glc_tools *tools, glc_error *err);

#endif
