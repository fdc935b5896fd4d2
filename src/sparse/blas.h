/* OpenBLAS has one thread count for the whole process. */
#ifndef GLC_SPARSE_BLAS_H
#define GLC_SPARSE_BLAS_H

/* The first of overlapping claims sets the count, and the last release restores it. */
void glc_blas_claim(int threads);
void glc_blas_release(void);

#endif
