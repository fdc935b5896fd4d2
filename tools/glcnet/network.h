/* Describing a network, and what it cannot take. */
#ifndef GLCNET_NETWORK_H
#define GLCNET_NETWORK_H

#include "gnn/net.h"
#include "io/inputs.h"
#include "json.h"

typedef struct architecture_name {
    char text[16];
} architecture_name;

architecture_name architecture_of(const glc_net *net);
void print_network(const glc_net *net);
json_t *network_json(const glc_net *net);

glc_code check_suits_network(const glc_input *input, glc_error *err);

#endif
