/* Families that are drawn at random, on demand. docs/families.md defines them.
 * Each function copies what it is given, and glc_family_destroy frees what it makes. */
#ifndef GLC_LP_GENERATE_GENERATE_H
#define GLC_LP_GENERATE_GENERATE_H

#include "lp/family.h"

/* Instances first .. first + count - 1 of the endless family that the seed picks. */
typedef struct glc_series {
    uint64_t seed;
    int64_t first, count;
} glc_series;

glc_code glc_generate_dense(int32_t variables, int32_t equalities, int32_t inequalities,
                            glc_series series, glc_family **family, glc_error *err);

glc_code glc_generate_transport(int32_t suppliers, int32_t customers, glc_series series,
                                glc_family **family, glc_error *err);

/* Every job gets one worker, and every worker at most one job. */
glc_code glc_generate_assignment(int32_t workers, int32_t jobs, glc_series series,
                                 glc_family **family, glc_error *err);

glc_code glc_generate_multicommodity(int32_t height, int32_t width, int32_t goods,
                                     glc_series series, glc_family **family, glc_error *err);

/* `model` has one instance. */
glc_code glc_generate_perturb(glc_family *model, glc_series series, glc_family **family,
                              glc_error *err);

/* A power grid. Powers are in MW, costs per MWh and reactances per unit on a base of 100 MVA. */

typedef struct glc_bus {
    const char *id;
    double load;
    bool is_reference;
} glc_bus;

typedef struct glc_plant {
    int32_t bus;
    double least, most, cost;
} glc_plant;

typedef struct glc_branch {
    int32_t from, to;
    double reactance, limit;
} glc_branch;

typedef struct glc_grid {
    int32_t bus_count, plant_count, branch_count;
    glc_bus *buses;
    glc_plant *plants;
    glc_branch *branches;
} glc_grid;

/* An instance scales all loads by one U(low, high), and each by its own U(1 - noise, 1 + noise). */
typedef struct glc_loading {
    double low, high, noise;
} glc_loading;

glc_code glc_generate_dispatch(const glc_grid *grid, glc_loading loading, glc_series series,
                               glc_family **family, glc_error *err);

#endif
