/* The solver's options. */
#ifndef GLC_BASE_OPTIONS_H
#define GLC_BASE_OPTIONS_H

#include <stdbool.h>

#include "base/peers.h"
#include "base/setting.h"

/* Each enum lists its words in the order of the table in options.c. */
enum { GLC_DEVICE_AUTO, GLC_DEVICE_CPU, GLC_DEVICE_CUDA };
enum { GLC_PROJECTOR_AUTO, GLC_PROJECTOR_SPARSE, GLC_PROJECTOR_DENSE };
enum { GLC_PRECISION_AUTO, GLC_PRECISION_SINGLE, GLC_PRECISION_DOUBLE };
enum { GLC_KERNELS_AUTO, GLC_KERNELS_AVX512, GLC_KERNELS_AVX2, GLC_KERNELS_PORTABLE };
enum { GLC_METHOD_AUTO, GLC_METHOD_SPLITTING, GLC_METHOD_NEWTON, GLC_METHOD_SIMPLEX };
enum { GLC_LEARNING_OFF, GLC_LEARNING_AUTO, GLC_LEARNING_FULL };

struct glc_options {
    double tolerance, time_limit;
    bool vertex;
    int method, learning;
    int presolve; /* 0 for off, 1 for on */
    int64_t step_limit;
    int64_t threads;
    int device, projector, precision, kernels;
    const glc_stop *stop; /* in no table: NULL unless it is watched */
};

extern const glc_setting glc_option_table[];

/* The end of that table, from `threads` on: the options that say where and how arithmetic is done.
 */
const glc_setting *glc_hardware_options(void);

glc_options glc_default_options(void);

#endif
