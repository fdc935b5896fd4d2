/* The build sets GLC_REAL, GLC_TENSOR_KERNELS and the instruction set. */
#include "backend/cpu/maps.h"
#include "backend/cpu/perceptron.h"

const glc_tensor_kernels GLC_TENSOR_KERNELS = {map, map_back, perceptron, perceptron_back};
