#include "sparse/blas.h"

#include <cblas.h>
#include <omp.h>

static int claims, usual_threads;

void glc_blas_claim(int threads)
{
#pragma omp critical(glc_blas)
    if (claims++ == 0) {
        usual_threads = openblas_get_num_threads();
        openblas_set_num_threads(threads < omp_get_num_procs() ? threads : omp_get_num_procs());
    }
}

void glc_blas_release(void)
{
#pragma omp critical(glc_blas)
    if (--claims == 0)
        openblas_set_num_threads(usual_threads);
}
