/* The conformance suite's parts. */
#ifndef GLC_TESTS_BACKEND_SUITE_H
#define GLC_TESTS_BACKEND_SUITE_H

#include "backend/backend.h"
#include "unit/backend/systems.h"
#include "unit/checks.h"

/* What one test runs on. Its cmocka state points to this. */
struct trial {
    char name[96];
    const glc_backend *backend;
    glc_options options;
    const struct recipe *recipe;
};

/* seam.c */
void periods_follow_the_reference(void **state);

/* solves.c */
void solves_find_planted_optima(void **state);
void each_failed_call_is_survived(void **state);

#endif
