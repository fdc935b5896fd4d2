/* glcnet generate: draws a family and writes it as a batch file. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "base/format.h"
#include "commands.h"
#include "io/hdf5/batch_writer.h"
#include "io/inputs.h"
#include "io/text/grid.h"
#include "io/text/span.h"
#include "output.h"

typedef struct request {
    const char *operand, *output, *load;
    int64_t count, first, seed, goods;
    double noise;
    glc_inputs inputs;
} request;

#define FIELD(name) offsetof(request, name)

static const glc_setting series_settings[] = {
    {"count", GLC_SETTING_INTEGER, FIELD(count), "N", NULL, 1, 1e9, "How many instances to write"},
    {"first", GLC_SETTING_INTEGER, FIELD(first), "K", "0", 0, 1e15, "The index of the first one"},
    {"seed", GLC_SETTING_INTEGER, FIELD(seed), "S", "0", 0, (double)INT64_MAX,
     "Picks the family and its instances"},
    {"output", GLC_SETTING_TEXT, FIELD(output), "batch.h5", NULL, 0, 0, "The file to write"},
    {0}};

static const glc_setting dispatch_settings[] = {
    {"load", GLC_SETTING_TEXT, FIELD(load), "LOW:HIGH", "0.8:1", 0, 0,
     "The range of the factor on all of an instance's loads"},
    {"noise", GLC_SETTING_REAL, FIELD(noise), "F", "0.1", 0, 1,
     "Each load has a further factor from 1 - F to 1 + F"},
    {0}};

static const glc_setting multicommodity_settings[] = {
    {"goods", GLC_SETTING_INTEGER, FIELD(goods), "G", "20", 1, 1e8, "How many goods to send"}, {0}};

static glc_series series_of(const request *r)
{
    return (glc_series){(uint64_t)r->seed, r->first, r->count};
}

/* Reads as many whole numbers as `example` has, with the same separators. */
static glc_code parse_sizes(const char *text, const char *example, int32_t *sizes, glc_error *err)
{
    const char *rest = text, *separator = example;
    while (isdigit((unsigned char)*rest)) {
        char *end;
        long long size = strtoll(rest, &end, 10);
        if (size > INT32_MAX)
            return GLC_FAIL(err, GLC_BAD_INPUT, "the size '%s' is far past the limit", text);
        *sizes++ = (int32_t)size;
        separator += strspn(separator, "0123456789");
        if (tolower((unsigned char)*end) != *separator)
            break;
        if (*separator++ == '\0')
            return GLC_OK;
        rest = end + 1;
    }
    return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' is not a size like %s", text, example);
}

static glc_code parse_load(const char *text, glc_loading *loading, glc_error *err)
{
    const char *colon = strchr(text, ':');
    if (colon &&
        glc_span_number((glc_span){text, (int)(colon - text)}, &loading->low, NULL) == GLC_OK &&
        glc_span_number(glc_span_of(colon + 1), &loading->high, NULL) == GLC_OK)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "load must be a range like 0.8:1, not '%s'", text);
}

static glc_code make_dense(request *r, glc_family **family, glc_error *err)
{
    int32_t size[3] = {0};
    GLC_PASS(parse_sizes(r->operand, "1000/300/300", size, err));
    return glc_generate_dense(size[0], size[1], size[2], series_of(r), family, err);
}

static glc_code make_dispatch(request *r, glc_family **family, glc_error *err)
{
    glc_loading loading = {.noise = r->noise};
    glc_grid grid;
    char *paths[GLC_GRID_FILES];
    GLC_PASS(parse_load(r->load, &loading, err));
    GLC_PASS(glc_grid_read(&r->inputs.pool, r->operand, &grid, err));
    GLC_PASS(glc_grid_paths(&r->inputs.pool, r->operand, paths, err));
    for (int f = 0; f < GLC_GRID_FILES; f++)
        GLC_PASS(glc_sources_add(&r->inputs.sources, paths[f], err));
    return glc_generate_dispatch(&grid, loading, series_of(r), family, err);
}

static glc_code make_transport(request *r, glc_family **family, glc_error *err)
{
    int32_t size[2] = {0};
    GLC_PASS(parse_sizes(r->operand, "100x100", size, err));
    return glc_generate_transport(size[0], size[1], series_of(r), family, err);
}

static glc_code make_multicommodity(request *r, glc_family **family, glc_error *err)
{
    int32_t size[2] = {0};
    GLC_PASS(parse_sizes(r->operand, "10x10", size, err));
    return glc_generate_multicommodity(size[0], size[1], (int32_t)r->goods, series_of(r), family,
                                       err);
}

static glc_code make_assignment(request *r, glc_family **family, glc_error *err)
{
    int32_t size[2] = {0};
    GLC_PASS(parse_sizes(r->operand, "50x40", size, err));
    return glc_generate_assignment(size[0], size[1], series_of(r), family, err);
}

static glc_code make_perturb(request *r, glc_family **family, glc_error *err)
{
    GLC_PASS(glc_inputs_open(&r->inputs, r->operand, err));
    const glc_input *model = r->inputs.first;
    if (r->inputs.count > 1 || model->family->count != 1)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: perturb takes a single model, but this is a batch",
                        r->operand);
    if (*model->note)
        fprintf(stderr, "%s: %s\n", r->operand, model->note);
    return glc_generate_perturb(model->family, series_of(r), family, err);
}

typedef struct generator {
    const char *name, *operand;
    const char *usual; /* the operand's default, if it has one */
    const char *summary;
    glc_code (*make)(request *r, glc_family **family, glc_error *err);
    const glc_setting *settings; /* its own, if it has any */
} generator;

static const generator generators[] = {
    {"dense", "V/E/I", NULL, "Dense LPs with V variables, E equalities and I inequalities",
     make_dense, NULL},
    {"dispatch", "GRID_FOLDER", NULL, "DC optimal power flow under changing loads", make_dispatch,
     dispatch_settings},
    {"transport", "[SxC]", "100x100", "Shipping from S suppliers to C customers", make_transport,
     NULL},
    {"multicommodity", "[HxW]", "10x10", "Goods that share the arcs of a grid of H by W nodes",
     make_multicommodity, multicommodity_settings},
    {"assignment", "NxR", NULL, "Giving each of R jobs to another of N workers", make_assignment,
     NULL},
    {"perturb", "MODEL", NULL, "A model with its costs shaken by 5% and its row bounds by 1%",
     make_perturb, NULL},
    {0}};

static void print_help(void)
{
    puts("Usage: glcnet generate FAMILY [its options] --count N [--first K] --seed S -o batch.h5\n"
         "\nWrites a batch of random instances of one family:\n");
    for (const generator *g = generators; g->name; g++)
        printf("  %-15s %-12s %s\n", g->name, g->operand, g->summary);
    puts("\n'glcnet generate FAMILY --help' lists a family's options.");
}

static glc_code find_generator(const char *name, const generator **found, glc_error *err)
{
    for (*found = generators; (*found)->name; ++*found)
        if (strcmp((*found)->name, name) == 0)
            return GLC_OK;
    const char *hint = "'glcnet generate --help' lists them";
    if (!*name || *name == '-')
        return GLC_FAIL(err, GLC_BAD_INPUT, "generate needs a family first: %s", hint);
    return GLC_FAIL(err, GLC_BAD_INPUT, "there is no family '%s': %s", name, hint);
}

/* argv[0] is the family's name. */
static glc_code read_request(const generator *g, const glc_settings *settings, int argc,
                             char **argv, request *r, glc_error *err)
{
    glc_pool *pool = &r->inputs.pool;
    const usage use = {glc_format_text(pool, "generate %s", g->name), g->operand,
                       glc_format_text(pool, "%s.%s%s", g->summary, g->usual ? " Default: " : "",
                                       g->usual ? g->usual : ""),
                       g->usual ? 0 : 1, 1};
    operands found;
    GLC_PASS(glc_pool_status(pool, err));
    GLC_PASS(parse_arguments(&use, settings, argc, argv, &found, err));
    r->operand = found.count > 0 ? found.word[0] : g->usual;
    if (r->count == 0 || !r->output)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s needs %s", use.command,
                        r->output ? "--count N" : "-o batch.h5");
    return check_hdf5_name(r->output, err);
}

static glc_code generate(const generator *g, int argc, char **argv, glc_error *err)
{
    glc_code st = GLC_OK;
    request r = {0};
    const glc_settings settings[] = {{series_settings, &r}, {g->settings, &r}, {0}};
    glc_family *family = NULL;
    const char *draft;
    GLC_TRY(read_request(g, settings, argc, argv, &r, err));
    GLC_TRY(g->make(&r, &family, err));
    const glc_provenance record = {
        glc_format_text(&r.inputs.pool, "generate %s %s", g->name, r.operand), settings};
    GLC_TRY(glc_pool_status(&r.inputs.pool, err));
    GLC_TRY(output_begin(r.output, &r.inputs.sources, &draft, err));
    GLC_TRY(output_end(output_blame(glc_batch_write(draft, family, &record, err), err), err));
    printf("%s: %" PRId64 " instance%s with %d rows, %d columns and %" PRId64 " nonzeros\n",
           r.output, r.count, r.count == 1 ? "" : "s", family->a.rows, family->a.cols,
           glc_nonzeros(&family->a));
done:
    glc_family_destroy(family);
    glc_inputs_release(&r.inputs);
    return st;
}

exit_status generate_command(int argc, char **argv, glc_error *err)
{
    const char *name = argc > 1 ? argv[1] : "";
    const generator *g;
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_help();
        return EXIT_DONE;
    }
    if (find_generator(name, &g, err) != GLC_OK || generate(g, argc - 1, argv + 1, err) != GLC_OK)
        return EXIT_ERROR;
    return EXIT_DONE;
}
