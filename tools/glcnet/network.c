#include "network.h"

#include <inttypes.h>

#include "gnn/training.h"
#include "summary.h"

architecture_name architecture_of(const glc_net *net)
{
    architecture_name name;
    glc_setting_format(glc_setting_find(glc_training_table, "architecture"),
                       &(glc_training){.design = net->design}, name.text, sizeof name.text);
    return name;
}

void print_network(const glc_net *net)
{
    print_fact("network", "%s, %" PRId64 " round%s of width %" PRId64 ", %" PRId64 " weights",
               architecture_of(net).text, net->design.rounds, plural(net->design.rounds),
               net->design.width, net->count);
}

json_t *network_json(const glc_net *net)
{
    if (net->count == 0)
        return json_null();
    return json_pack("{ss sI sI sI}", "architecture", architecture_of(net).text, "rounds",
                     (json_int_t)net->design.rounds, "width", (json_int_t)net->design.width,
                     "weights", (json_int_t)net->count);
}

glc_code check_suits_network(const glc_input *input, glc_error *err)
{
    if (!input->family->has_own_values)
        return GLC_OK;
    const glc_code st = glc_refuse_own_values(err);
    glc_add_context(err, "%s", input->path);
    return st;
}
