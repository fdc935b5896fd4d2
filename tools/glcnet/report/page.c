#include "page.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "json.h"

enum { LONGEST_NAME = 200, MOST_ANNOTATIONS = 100 };

static const unsigned char frame[] = {
#include "page.html.inc"
    0};

/* The frame has a gap for the title, and one for the content. */
enum { BEFORE_TITLE, BEFORE_CONTENT, AFTER_CONTENT };

static void print_frame(FILE *page, int piece)
{
    static const char gap[] = "{{}}";
    const char *start = (const char *)frame;
    for (int k = 0; k < piece; k++)
        start = strstr(start, gap) + strlen(gap);
    const char *end = piece == AFTER_CONTENT ? strchr(start, '\0') : strstr(start, gap);
    fwrite(start, 1, (size_t)(end - start), page);
}

/* Text */

static void print_escaped(FILE *page, const char *given)
{
    json_t *valid = text_json(given);
    const unsigned char *text = (const unsigned char *)(valid ? json_string_value(valid) : "?");
    for (int k = 0; text[k]; k++) {
        const bool continues_character = (text[k] & 0xC0) == 0x80;
        if (k >= LONGEST_NAME && !continues_character) {
            fputs("…", page);
            break;
        }
        const char *entity = text[k] == '<'   ? "&lt;"
                             : text[k] == '>' ? "&gt;"
                             : text[k] == '&' ? "&amp;"
                             : text[k] == '"' ? "&quot;"
                                              : NULL;
        if (entity)
            fputs(entity, page);
        else
            fputc(text[k] < ' ' ? ' ' : text[k], page);
    }
    json_decref(valid);
}

/* In an element that keeps its writing direction from spreading. */
void print_name(FILE *page, const char *name)
{
    fputs("<bdi>", page);
    print_escaped(page, name ? name : "");
    fputs("</bdi>", page);
}

/* The style sets thousands apart, so that a copy of the number is only digits. */
void print_count(FILE *page, int64_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    if (length < 5) {
        fputs(digits, page);
        return;
    }
    int k = 1 + (length - 1) % 3;
    fprintf(page, "<data value=\"%s\">%.*s", digits, k, digits);
    for (; k < length; k += 3)
        fprintf(page, "<span>%.3s</span>", digits + k);
    fputs("</data>", page);
}

short_text percentage(double share)
{
    short_text shown = {""};
    if (share > 0 && share < 0.001)
        return (short_text){"&lt;0.1%"};
    if (share > 0.999 && share < 1)
        return (short_text){"&gt;99.9%"};
    if (!isnan(share))
        snprintf(shown.text, sizeof shown.text, share == 0 || share == 1 ? "%.0f%%" : "%.1f%%",
                 100 * share);
    return shown;
}

short_text duration(double seconds)
{
    short_text shown;
    if (seconds < 0.9995)
        snprintf(shown.text, sizeof shown.text, "%.3g ms", round(1e5 * seconds) / 100);
    else
        snprintf(shown.text, sizeof shown.text, seconds < 100 ? "%.3g s" : "%.0f s", seconds);
    return shown;
}

/* Structure */

void begin_page(FILE *page, const char *path, const char *kind)
{
    print_frame(page, BEFORE_TITLE);
    print_escaped(page, basename(path));
    print_frame(page, BEFORE_CONTENT);
    fprintf(page, "<header><p class=\"brand\">glcnet %s</p><h1>", kind);
    print_name(page, basename(path));
    fputs("</h1></header>\n", page);
}

void end_page(FILE *page)
{
    print_frame(page, AFTER_CONTENT);
}

void begin_section(FILE *page, const char *id, const char *title, const char *note)
{
    fprintf(page, "<section id=\"%s\"><h2>%s</h2>\n", id, title);
    if (note)
        fprintf(page, "<p>%s</p>\n", note);
}

void end_section(FILE *page)
{
    fputs("</section>\n", page);
}

void print_annotations(FILE *page, const glc_annotation *first)
{
    fputs("<dl>\n", page);
    for (int k = 0; first && k < MOST_ANNOTATIONS; first = first->next, k++) {
        if (strcmp(first->name, GLC_SUMMARY_ATTRIBUTE) == 0)
            continue;
        fputs("<div><dt>", page);
        print_name(page, first->name);
        fputs("</dt><dd>", page);
        print_name(page, first->text);
        fputs("</dd></div>\n", page);
    }
    fputs("</dl>\n", page);
}

/* Tables */

void begin_table(FILE *page, const char *const *titles)
{
    fputs("<div class=\"scroll\"><table><tr>", page);
    for (; *titles; titles++)
        if (**titles == '#')
            fprintf(page, "<th class=\"number\">%s</th>", *titles + 1);
        else
            fprintf(page, "<th>%s</th>", *titles);
    fputs("</tr>\n", page);
}

void end_table(FILE *page, int64_t more)
{
    fputs("</table></div>\n", page);
    if (more <= 0)
        return;
    fputs("<p>And ", page);
    print_count(page, more);
    fputs(" more.</p>\n", page);
}

void name_cell(FILE *page, const char *name)
{
    fputs("<td>", page);
    print_name(page, name);
    fputs("</td>", page);
}

void count_cell(FILE *page, int64_t count)
{
    fputs("<td class=\"number\">", page);
    print_count(page, count);
    fputs("</td>", page);
}

void number_cell(FILE *page, int digits, double value)
{
    if (isnan(value))
        fputs("<td></td>", page);
    else
        fprintf(page, "<td class=\"number\">%.*g</td>", digits, value == 0 ? 0 : value);
}

void share_cell(FILE *page, double share)
{
    fprintf(page, "<td class=\"number\">%s</td>", percentage(share).text);
}

void bar_cell(FILE *page, double share)
{
    fprintf(page, "<td class=\"bar\"><i style=\"width:%.1f%%\"></i></td>",
            share > 0 ? 100 * fmin(fmax(share, 0.005), 1) : 0);
}
