/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef GLC_BASE_RANDOM_H
#define GLC_BASE_RANDOM_H

#include <stdint.h>

typedef struct glc_random {
    uint64_t state;
} glc_random;

/* Each (seed, stream) pair gives its own sequence. */
glc_random glc_random_start(uint64_t seed, uint64_t stream);
double glc_random_uniform(glc_random *random, double low, double high);
double glc_random_normal(glc_random *random);
/* One of 0 .. count - 1. */
int32_t glc_random_index(glc_random *random, int32_t count);

#endif
