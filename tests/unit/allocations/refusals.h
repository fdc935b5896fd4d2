/* Failing one allocation of glcnet, CHOLMOD or Jansson. The linker sends glcnet's here. */
#ifndef GLC_TESTS_REFUSALS_H
#define GLC_TESTS_REFUSALS_H

#include <stdbool.h>

/* Something to try, in which only the calls between `arm` and `disarm` can meet a refusal. */
typedef void trial(const void *context);

void arm(void);

/* Returns whether an allocation was refused. */
bool disarm(void);

/* Runs the trial once as it is, and then with each allocation refused in turn. Unless the
 * environment has GLC_REFUSE_ALL, it passes over those from a place that it has already tried.
 * Fails the test if a run leaks. */
void refuse_each_allocation(trial *run, const void *context);

#endif
