/* For formulas that both C and CUDA compile. */
#ifndef GLC_BACKEND_INLINE_H
#define GLC_BACKEND_INLINE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define GLC_INLINE static __device__ __forceinline__
#define GLC_UNROLLED _Pragma("unroll")
#else
#define GLC_INLINE static inline __attribute__((always_inline))
/* A loop over registers must be unrolled for them to stay registers. */
#define GLC_UNROLLED _Pragma("GCC unroll 16")
#endif

#endif
