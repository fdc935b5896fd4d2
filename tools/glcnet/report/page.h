/* Writing HTML. Whatever comes from a file goes through print_name; all other texts are trusted. */
#ifndef GLCNET_REPORT_PAGE_H
#define GLCNET_REPORT_PAGE_H

#include <stdio.h>

#include "io/hdf5/annotations.h"

/* What page.html has before and after the content. */
void begin_page(FILE *page, const char *path, const char *kind);
void end_page(FILE *page);

/* `note` may be NULL. */
void begin_section(FILE *page, const char *id, const char *title, const char *note);
void end_section(FILE *page);

/* As text, whatever it holds. A very long one is cut short. */
void print_name(FILE *page, const char *name);
void print_count(FILE *page, int64_t count);

/* `titles` ends with NULL. One that starts with '#' stands over numbers. */
void begin_table(FILE *page, const char *const *titles);
/* Tells of `more` rows that are left out, if there are any. */
void end_table(FILE *page, int64_t more);

void name_cell(FILE *page, const char *name);
void count_cell(FILE *page, int64_t count);
/* These leave the cell empty for a NaN. */
void number_cell(FILE *page, int digits, double value);
void share_cell(FILE *page, double share);
void bar_cell(FILE *page, double share);

typedef struct short_text {
    char text[32];
} short_text;

/* Only all is 100%, and only none is 0%. */
short_text percentage(double share);
short_text duration(double seconds);

/* All but a summary. */
void print_annotations(FILE *page, const glc_annotation *first);

#endif
