#ifndef GLC_BASE_CLONES_H
#define GLC_BASE_CLONES_H

/* Compiles a static function for each instruction set, and lets the loader choose. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define GLC_CLONED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define GLC_CLONED
#endif

#endif
