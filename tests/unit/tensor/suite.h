/* The parts of the devices' conformance suite. */
#ifndef GLC_TESTS_TENSOR_SUITE_H
#define GLC_TESTS_TENSOR_SUITE_H

#include "unit/gradients.h"

/* What one test runs on. Its cmocka state points to this, with the tape open. */
struct bench {
    char name[96];
    glc_options options;
    int32_t lanes; /* that are asked for */
    int variant;   /* of the test */
    glc_tape tape;
    glc_pool pool;
    glc_random random;
};

/* formulas.c */
void formula_matches_differences(void **state);
void formulas_give_known_values(void **state);
void each_takes_any_length_and_repeats(void **state);

/* layers.c */
void layers_match_plain_ones(void **state);
void host_operations_go_both_ways(void **state);
void kept_arrays_outlive_the_others(void **state);
void adam_follows_the_textbook(void **state);

/* operators.c */
void matrices_pass_messages(void **state);
void projections_match_the_equations(void **state);
void devices_share_a_long_operator(void **state);

/* ranks.c */
void two_ranks_sum_their_values(void **state);
void ranks_are_told_what_is_missing(void **state);
void each_failed_call_stops_both_ranks(void **state);

#endif
