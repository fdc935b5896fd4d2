/* What the header of a scenario table says of a model. */
#ifndef GLC_IO_TEXT_SCENARIO_HEADER_H
#define GLC_IO_TEXT_SCENARIO_HEADER_H

#include "io/text/csv_reader.h"
#include "io/text/names.h"
#include "lp/family.h"

typedef enum glc_column_use { GLC_UNTITLED, GLC_IGNORED, GLC_LABELS, GLC_VALUES } glc_column_use;

/* A column of the table. */
typedef struct glc_heading {
    glc_column_use use;
    const char *title;
    glc_part first, last; /* the parts that it sets, which are two for both sides of an equality */
    int32_t index;        /* of the entry in those */
} glc_heading;

/* Finds a model's rows, or its columns, by name. */
typedef struct glc_name_finder {
    glc_names names[2]; /* as they are, and in lower case */
    int32_t *index[2];  /* for each of those names */
    int32_t count;
    bool has_names;
} glc_name_finder;

/* Starts as {0}. Release its pool after the last use. */
typedef struct glc_scenario_header {
    glc_heading *heading; /* NULL until the header is taken */
    int32_t count;

    /* What was wrong with the line that came closest to a header. */
    glc_error complaint;
    int64_t closest_row, closest_likeness;

    glc_instance model;
    glc_name_finder rows, cols;
    glc_pool pool;
} glc_scenario_header;

/* Borrows the model's vectors. */
glc_code glc_scenario_header_init(glc_scenario_header *header, const glc_family *family,
                                  glc_instance model, glc_error *err);

/* As a glc_csv_reader has them. A line is the header if any cell names a row or column. */
int32_t glc_scenario_header_rate(glc_scenario_header *header, const glc_csv_record *record);
glc_code glc_scenario_header_take(glc_scenario_header *header, const glc_csv_record *record,
                                  glc_error *err);

#endif
