/* The flags of `solve` and `predict`. */
#ifndef GLCNET_REQUEST_H
#define GLCNET_REQUEST_H

#include "arguments.h"
#include "gnn/training.h"

enum { STORE_FLOAT64, STORE_FLOAT32 };

/* Starts as {0}, but for `predicts`. It points into itself, so it stays where it is. */
typedef struct request {
    bool predicts;
    const char *output, *keep_x, *keep_y, *start, *model, *save_model, *scenarios;
    int store;
    double save_every;
    bool json;
    glc_options options;
    glc_prediction prediction;

    glc_provenance record; /* of all the settings that shape the results */
    glc_settings recorded[7];
    glc_setting tolerance[2];
} request;

glc_code read_request(request *r, int argc, char **argv, operands *paths, glc_error *err);

#endif
