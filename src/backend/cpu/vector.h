/* The vector registers of the instruction set that this file is being compiled for. */
#ifndef GLC_BACKEND_CPU_VECTOR_H
#define GLC_BACKEND_CPU_VECTOR_H

#include "backend/cpu/kernels.h"
#include "backend/formulas.h"

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64, REGISTERS = 32 };
#elif defined(__AVX2__)
enum { VECTOR_BYTES = 32, REGISTERS = 16 };
#else
enum { VECTOR_BYTES = 16, REGISTERS = 16 };
#endif

typedef real vector __attribute__((vector_size(VECTOR_BYTES), may_alias));

/* How many vectors hold one variable of one group. */
enum { PARTS = GLC_LANES * sizeof(real) / VECTOR_BYTES };

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `lane`
#define EACH_LANE(lane) _Pragma("omp simd") for (int lane = 0; lane < GLC_LANES; lane++)

#endif
