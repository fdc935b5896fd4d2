/* The contents of reports. */
#ifndef GLCNET_REPORT_SECTIONS_H
#define GLCNET_REPORT_SECTIONS_H

#include "io/hdf5/model_reader.h"
#include "page.h"
#include "survey.h"

void print_results_page(FILE *page, const glc_results_file *file, const survey *s);
glc_code print_model_page(FILE *page, glc_model_file *file, glc_error *err);

/* Parts of a results page. `summary` is the JSON that the file records, or NULL. */
void print_row_sections(FILE *page, const survey *s);
void print_run_sections(FILE *page, const char *summary);

/* Its family, and its name or else its index after `noun`. */
void print_item(FILE *page, const char *noun, item what);

#endif
