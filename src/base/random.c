#include "base/random.h"

#include <math.h>

static uint64_t next_bits(glc_random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

glc_random glc_random_start(uint64_t seed, uint64_t stream)
{
    glc_random random = {seed};
    random.state = next_bits(&random) ^ stream;
    random.state = next_bits(&random);
    return random;
}

double glc_random_uniform(glc_random *random, double low, double high)
{
    return low + (high - low) * ((double)(next_bits(random) >> 11) * 0x1p-53);
}

double glc_random_normal(glc_random *random)
{
    double radius = sqrt(-2 * log(1 - glc_random_uniform(random, 0, 1)));
    return radius * cos(glc_random_uniform(random, 0, 2 * M_PI));
}

int32_t glc_random_index(glc_random *random, int32_t count)
{
    return (int32_t)(next_bits(random) % (uint64_t)count);
}
