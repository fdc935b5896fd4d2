/* Describing a network. */
#ifndef GLCNET_NETWORK_H
#define GLCNET_NETWORK_H

#include "gnn/net.h"
#include "json.h"

void print_network(const glc_net *net);
json_t *network_json(const glc_net *net);

#endif
