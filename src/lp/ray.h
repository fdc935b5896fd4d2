/* Readying rays for the checker, and telling them apart. */
#ifndef GLC_LP_RAY_H
#define GLC_LP_RAY_H

#include "lp/family.h"

/* Scales to a largest magnitude of 1, and clears the entries that are at most `noise`. Returns
 * whether the ray is worth a try: it is not all zero, and has lost an entry if `noise` is not 0. */
bool glc_tidy_ray(double *ray, int32_t length, double noise);

/* Whether one of `count` tidy rays, which lie end to end, is nearly this one. */
bool glc_ray_is_among(const double *ray, int64_t length, const double *rays, int32_t count);

#endif
