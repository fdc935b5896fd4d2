/* Finding a GPU. */
#ifndef GLC_BACKEND_CUDA_DEVICE_H
#define GLC_BACKEND_CUDA_DEVICE_H

#include <stddef.h>

#include "base/error.h"

/* The process's rank on its node, modulo the visible devices. `name` gets the card's. */
glc_code glc_choose_device(int *device, char *name, size_t size, glc_error *err);

glc_code glc_describe_gpus(char *text, size_t size, glc_error *err);

#endif
