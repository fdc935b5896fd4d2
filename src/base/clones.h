#ifndef GLC_BASE_CLONES_H
#define GLC_BASE_CLONES_H

/* Compiles a static function for each instruction set, and lets the loader choose. Under Clang 14
 * two of one name would clash. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && __clang_major__ != 14
#define GLC_CLONED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define GLC_CLONED
#endif

#endif
