#include "lp/ray.h"

bool glc_tidy_ray(double *ray, int32_t length, double noise)
{
    const double largest = glc_largest(ray, length);
    bool changed = noise == 0;
    for (int32_t k = 0; k < length; k++) {
        const bool stays = fabs(ray[k]) > noise * largest;
        changed |= !stays && ray[k] != 0;
        ray[k] = stays ? ray[k] / largest : 0;
    }
    return changed && largest > 0;
}

bool glc_ray_is_among(const double *ray, int64_t length, const double *rays, int32_t count)
{
    for (int64_t k = 0; k < count; k++) {
        int64_t j = 0;
        while (j < length && fabs(rays[k * length + j] - ray[j]) < 1e-9)
            j++;
        if (j == length)
            return true;
    }
    return false;
}
