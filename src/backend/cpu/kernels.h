/* The CPU's loops. One source is compiled for each instruction set and working precision.
 *
 * Slots come in groups of GLC_LANES, and an array is laid out as [group][variable][lane], so each
 * operation on a variable serves one instance in each vector lane. No lane ever affects another. */
#ifndef GLC_BACKEND_CPU_KERNELS_H
#define GLC_BACKEND_CPU_KERNELS_H

#include "backend/cpu/tensor_kernels.h"
#include "backend/product.h"
#include "sparse/basis.h"

enum { GLC_LANES = 16, GLC_MOST_GROUPS = 2 };

/* How many groups hold the slots below `active`. */
static inline int glc_groups(int active)
{
    return (active + GLC_LANES - 1) / GLC_LANES;
}

/* Packed for one table of kernels: the reflection R, any matrix, and the factor of W W'. */
typedef struct glc_reflector glc_reflector;
typedef struct glc_packed_matrix glc_packed_matrix;
typedef struct glc_packed_factor glc_packed_factor;

typedef struct glc_kernels {
    size_t real_size;

    /* The dense form if there is a basis, and otherwise the sparse one. */
    glc_code (*pack)(glc_pool *pool, const glc_equations *equations, const glc_basis *basis,
                     glc_reflector **reflector, glc_error *err);

    /* out = R in, as accurately as the precision allows. `work` is [groups][rows of W][lanes]. */
    void (*reflect)(const glc_reflector *reflector, int active, const void *in, void *out,
                    void *work);

    /* The parts of a period before and after its exact reflection. Orders and sums are
     * [groups][lanes]. */
    void (*open_period)(const glc_reflector *reflector, int active, const glc_state *state,
                        const glc_order *orders);
    void (*finish_period)(const glc_reflector *reflector, int active, const glc_state *state,
                          const glc_order *orders, int steps, glc_sums *sums, void *work);

    void (*multiply)(const glc_product_args *product);

    /* out = A in, for several adjacent planes of 1 or GLC_LANES lanes. It borrows the matrix. */
    glc_code (*pack_matrix)(glc_pool *pool, const glc_sparse *a, int32_t lanes,
                            glc_packed_matrix **packed, glc_error *err);
    void (*send)(const glc_packed_matrix *a, int32_t planes, const void *in, void *out);

    /* y = (W W')^-1 y, for one group. It borrows the factor. */
    glc_code (*pack_gram)(glc_pool *pool, const glc_factor *factor, glc_packed_factor **packed,
                          glc_error *err);
    void (*solve_gram)(const glc_packed_factor *factor, void *y);

    const glc_tensor_kernels *tensor;
} glc_kernels;

/* The fastest that this processor runs. */
const glc_kernels *glc_cpu_kernels(bool single);

/* Those of the instruction set that the options name. */
glc_code glc_cpu_kernels_for(const glc_options *options, bool single, const glc_kernels **kernels,
                             glc_error *err);

/* A projector's reflection in its working precision or in double, and the kernels to run it. */
const glc_reflector *glc_cpu_reflector_of(const glc_projector *projector, bool exact,
                                          const glc_kernels **kernels);

/* The exact reflection, in the form that is less work. */
glc_code glc_cpu_reflector(glc_pool *pool, const glc_equations *equations,
                           glc_reflector **reflector, glc_error *err);

extern const glc_kernels glc_kernels_avx512_float, glc_kernels_avx512_double;
extern const glc_kernels glc_kernels_avx2_float, glc_kernels_avx2_double;
extern const glc_kernels glc_kernels_portable_float, glc_kernels_portable_double;

#endif
