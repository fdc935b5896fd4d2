#include "io/text/csv_reader.h"

#include <csv.h>
#include <ctype.h>
#include <inttypes.h>

#include "io/text/lines.h"
#include "io/text/list.h"
#include "io/text/numerals.h"

/* Of two that rate alike, the first is taken. That keeps 1,5 whole in a table of one column. */
static const char delimiters[] = ";,\t";
enum { DELIMITERS = sizeof delimiters - 1 };

/* It ends a table that was copied from Markdown. */
static const char code_fence[] = "```";

/* What the numbers so far tell of each decimal mark. */
typedef struct glc_marks {
    bool is_shown[GLC_NO_MARK];
    glc_error doubt[GLC_NO_MARK]; /* about the first number in which it may mean thousands */
    int64_t doubtful_row[GLC_NO_MARK];
} marks;

typedef struct file {
    const glc_csv_reader *reader;
    void *context;
    glc_lines *lines;
    struct csv_parser parser;
    bool has_header;
    glc_mark usual_mark;
    marks marks;
    struct {
        int32_t numbers;
        int64_t row;
    } fullest_title[DELIMITERS];

    /* The record in hand: */
    glc_csv_record record;
    glc_list text, cells; /* char, and glc_span */
    int64_t first_line, bytes;
    bool is_complete;
    glc_pool pool;
    glc_code code;
    glc_error *err;
} file;

/* Cells */

glc_cell_name glc_cell_name_of(int64_t row, int32_t k)
{
    char letters[8] = "", *first = letters + sizeof letters - 1;
    glc_cell_name name;
    for (; k >= 0; k = k / 26 - 1)
        *--first = (char)('A' + k % 26);
    snprintf(name.text, sizeof name.text, "%s%" PRId64, first, row);
    return name;
}

bool glc_is_titled(glc_span cell, const char *name)
{
    for (int k = 0; k < cell.length; k++, name++) {
        int c = tolower((unsigned char)cell.text[k]);
        if (*name != (c == ' ' || c == '-' ? '_' : c))
            return false;
    }
    return *name == '\0';
}

bool glc_is_titled_any(glc_span cell, const char *const *names)
{
    while (*names && !glc_is_titled(cell, *names))
        names++;
    return *names != NULL;
}

glc_code glc_csv_number(const glc_csv_record *record, int32_t k, double *value, glc_error *err)
{
    const glc_span cell = record->cell[k];
    marks *m = record->marks;
    glc_numeral numeral;
    GLC_PASS(glc_numeral_read(cell, &numeral, err));
    const glc_mark mark = numeral.decimal_mark;
    *value = numeral.value;
    if (mark != GLC_NO_MARK && !numeral.is_doubtful) {
        m->is_shown[mark] = true;
    } else if (mark != GLC_NO_MARK && m->doubtful_row[mark] == 0) {
        m->doubtful_row[mark] = record->row;
        glc_describe(&m->doubt[mark],
                     "cell %s: '%s' is ambiguous in this table: write %.0f for thousands, or %s0 "
                     "for decimals",
                     glc_cell_name_of(record->row, k).text, cell.text, 1000 * *value, cell.text);
    }
    return GLC_OK;
}

/* Doubtful numbers were read as decimals, which the other numbers or the delimiter must back. */
static glc_code settle_doubts(const file *f, glc_error *err)
{
    const marks *m = &f->marks;
    for (glc_mark mark = 0; mark < GLC_NO_MARK; mark++)
        if (m->doubtful_row[mark] > 0 &&
            (m->is_shown[!mark] || !(m->is_shown[mark] || mark == f->usual_mark)))
            return GLC_FAIL(err, GLC_BAD_INPUT, "%s", m->doubt[mark].message);
    return GLC_OK;
}

/* Records */

/* Web pages and word processors leave no-break spaces. */
static glc_span trimmed(glc_span cell)
{
    static const char no_break[] = "\xC2\xA0";
    for (;;) {
        cell = glc_span_trim(cell);
        if (cell.length >= 2 && memcmp(cell.text, no_break, 2) == 0)
            cell.text += 2;
        else if (cell.length < 2 || memcmp(cell.text + cell.length - 2, no_break, 2) != 0)
            return cell;
        cell.length -= 2;
    }
}

static glc_code add_cell(file *f, glc_span cell, glc_error *err)
{
    GLC_PASS(glc_list_extend(&f->pool, &f->text, cell.text, cell.length, 1, err));
    GLC_PASS(glc_list_extend(&f->pool, &f->text, "", 1, 1, err));
    return GLC_APPEND(&f->pool, &f->cells, cell, err);
}

static void take_cell(void *text, size_t length, void *context)
{
    file *f = context;
    if (f->code == GLC_OK)
        f->code = add_cell(f, trimmed((glc_span){length ? text : "", (int)length}), f->err);
}

/* Only now has the text stopped moving. */
static void end_record(int terminator, void *context)
{
    (void)terminator;
    file *f = context;
    glc_span *cell = f->cells.items;
    const char *text = f->text.items;
    f->is_complete = true;
    f->record.cell = cell;
    f->record.count = f->cells.count;
    f->record.filled = 0;
    for (int32_t k = 0; k < f->cells.count; text += cell[k++].length + 1) {
        cell[k].text = text;
        f->record.filled = cell[k].length > 0 ? k + 1 : f->record.filled;
    }
}

static void start_record(file *f)
{
    f->text.count = f->cells.count = 0;
    f->bytes = 0;
    f->is_complete = false;
}

/* False if a quotation mark is out of place. */
static bool parse_line(file *f, glc_span line)
{
    const size_t length = (size_t)line.length;
    if (csv_parse(&f->parser, line.text, length, take_cell, end_record, f) == length &&
        csv_parse(&f->parser, "\n", 1, take_cell, end_record, f) == 1)
        return true;
    if (csv_error(&f->parser) != CSV_EPARSE)
        f->code = GLC_FAIL(f->err, GLC_NO_MEMORY, "out of memory");
    return false;
}

/* The header */

/* False unless the line is a whole record. */
static bool cut_line(file *f, glc_span line, int delimiter)
{
    start_record(f);
    csv_free(&f->parser);
    csv_init(&f->parser, CSV_STRICT | CSV_REPALL_NL);
    csv_set_blk_size(&f->parser, 1 << 16);
    f->record.delimiter = delimiters[delimiter];
    csv_set_delim(&f->parser, (unsigned char)f->record.delimiter);
    return parse_line(f, line) && f->is_complete && f->code == GLC_OK;
}

static void note_title(file *f, int delimiter)
{
    int32_t numbers = 0;
    for (int32_t k = 0; k < f->record.filled; k++)
        numbers += glc_numeral_read(f->record.cell[k], &(glc_numeral){0}, NULL) == GLC_OK;
    if (numbers > f->fullest_title[delimiter].numbers) {
        f->fullest_title[delimiter].numbers = numbers;
        f->fullest_title[delimiter].row = f->record.row;
    }
}

/* Sorting a sheet along with its header leaves rows above it, which must not pass for titles. */
static glc_code take_header(file *f, int delimiter, glc_error *err)
{
    const glc_csv_record *header = &f->record;
    f->has_header = true;
    f->usual_mark = header->delimiter == ';' && header->count > 1 ? GLC_COMMA : GLC_POINT;
    GLC_PASS(f->reader->take_header(f->context, header, err));
    if (2 * f->fullest_title[delimiter].numbers > header->filled)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "this is the header, but line %" PRId64 " looks like data: move it below, "
                        "or remove it",
                        f->fullest_title[delimiter].row);
    return GLC_OK;
}

static glc_code try_header(file *f, glc_span line, glc_error *err)
{
    int32_t best_rating = 0;
    int best = 0;
    for (int d = 0; d < DELIMITERS; d++) {
        if (!cut_line(f, line, d))
            continue;
        const int32_t rating = f->reader->rate_header(f->context, &f->record);
        if (rating <= 0)
            note_title(f, d);
        best = rating > best_rating ? d : best;
        best_rating = rating > best_rating ? rating : best_rating;
    }
    const bool is_header = best_rating > 0 && cut_line(f, line, best);
    f->is_complete = true;
    GLC_PASS(f->code);
    return is_header ? take_header(f, best, err) : GLC_OK;
}

/* The rows */

static glc_code read_row(file *f, glc_span line, glc_error *err)
{
    f->bytes += line.length + 1;
    if (f->bytes > GLC_CSV_ROW_LIMIT)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the row is longer than the limit of %d bytes",
                        GLC_CSV_ROW_LIMIT);
    const bool is_parsed = parse_line(f, line);
    GLC_PASS(f->code);
    if (!is_parsed)
        return GLC_FAIL(err, GLC_BAD_INPUT, "cell %s: a quotation mark is out of place",
                        glc_cell_name_of(f->record.row, f->cells.count).text);
    if (!f->is_complete || f->record.filled == 0 || glc_span_is(line, code_fence))
        return GLC_OK;
    const glc_code st = f->reader->take_row(f->context, &f->record, err);
    if (st != GLC_OK && f->marks.doubtful_row[!f->usual_mark] == f->record.row)
        settle_doubts(f, err); /* the likelier cause */
    return st;
}

static glc_code read_lines(file *f, glc_error *err)
{
    while (f->has_header || f->record.row <= GLC_MOST_TITLE_LINES) {
        glc_span line;
        const glc_code st = glc_lines_next(f->lines, &line, err);
        if (f->is_complete)
            f->first_line = glc_lines_number(f->lines);
        GLC_PASS(st);
        if (!line.text)
            break;
        if (f->is_complete) {
            start_record(f);
            f->record.row++;
        }
        GLC_PASS((f->has_header ? read_row : try_header)(f, line, err));
    }
    if (f->record.row == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the file is empty");
    if (!f->is_complete)
        return GLC_FAIL(err, GLC_BAD_INPUT, "cell %s: the file ends within quotation marks",
                        glc_cell_name_of(f->record.row, f->cells.count).text);
    f->first_line = 0;
    return settle_doubts(f, err);
}

glc_code glc_csv_read(const char *path, const glc_csv_reader *reader, void *context, glc_error *err)
{
    glc_code st = GLC_OK;
    file f = {.reader = reader, .context = context, .is_complete = true, .err = err};
    f.record.marks = &f.marks;
    GLC_TRY(glc_lines_open(path, GLC_CSV_ROW_LIMIT, &f.lines, err));
    st = read_lines(&f, err);
done:
    if (st != GLC_OK)
        glc_lines_locate(err, path, f.first_line);
    csv_free(&f.parser);
    glc_pool_release(&f.pool);
    glc_lines_close(f.lines);
    return st;
}
