#include "io/text/lp_tokens.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define GUROBI_COMMENT "\\ LP format - for model browsing"

enum { LONGEST_SUBSCRIPT = 1000 };

typedef struct symbol {
    const char *text;
    glc_token_kind kind;
    int value;
} symbol;

/* Each comes before those that it starts with. */
static const symbol symbols[] = {
    {"+", GLC_TOKEN_SIGN, 1},          {"->", GLC_TOKEN_ARROW, 0},
    {"-", GLC_TOKEN_SIGN, -1},         {"<=", GLC_TOKEN_RELATION, -1},
    {">=", GLC_TOKEN_RELATION, 1},     {"=<", GLC_TOKEN_RELATION, -1},
    {"=>", GLC_TOKEN_RELATION, 1},     {"==", GLC_TOKEN_RELATION, 0},
    {"=", GLC_TOKEN_RELATION, 0},      {"<->", GLC_TOKEN_ARROW, 0},
    {"<", GLC_TOKEN_RELATION, -1},     {">", GLC_TOKEN_RELATION, 1},
    {"*", GLC_TOKEN_TIMES, 0},         {"^", GLC_TOKEN_QUADRATIC, 0},
    {"[", GLC_TOKEN_QUADRATIC, 0},     {"]", GLC_TOKEN_QUADRATIC, 0},
    {":", GLC_TOKEN_COLON, 0},         {"\u2212", GLC_TOKEN_SIGN, -1},
    {"\u2013", GLC_TOKEN_SIGN, -1},    {"\u2264", GLC_TOKEN_RELATION, -1},
    {"\u2265", GLC_TOKEN_RELATION, 1}, {0}};

static bool starts_with(const char *text, const char *start)
{
    while (*start && *text == *start)
        text++, start++;
    return !*start;
}

static bool is_plain(char c)
{
    return (unsigned)((c | ' ') - 'a') < 26 || glc_is_digit(c) || c == '_';
}

static const symbol *symbol_at(const char *c)
{
    for (const symbol *s = symbols; s->text; s++)
        if (starts_with(c, s->text))
            return s;
    return NULL;
}

static const char *skip_blanks(const char *c)
{
    while (glc_is_blank(*c) || starts_with(c, NO_BREAK_SPACE))
        c += glc_is_blank(*c) ? 1 : 2;
    return c;
}

static bool ends_word(const char *c)
{
    return glc_lp_line_ends(c) || skip_blanks(c) > c;
}

bool glc_lp_ends_name(const char *c)
{
    return !is_plain(*c) && (ends_word(c) || symbol_at(c));
}

/* The bracket that closes the one at `open`, or else the end of the word. NULL if neither is within
 * the limit, without which a word of many open brackets would take quadratic time. */
static const char *subscript_end(const char *open)
{
    int depth = 0;
    for (const char *c = open; c - open <= LONGEST_SUBSCRIPT; c++) {
        depth += (*c == '[' || *c == '(') - (*c == ']' || *c == ')');
        if (depth == 0 || ends_word(c))
            return c;
    }
    return NULL;
}

/* A subscript, as in x[1,a-b], belongs to its name whatever it holds. NULL if one is too long. */
static const char *name_end(const glc_tokens *t, const char *c)
{
    bool all_closed = true;
    for (c++;; c++) {
        while (is_plain(*c))
            c++;
        if (all_closed && (*c == '[' || *c == '(')) {
            const char *end = subscript_end(c);
            if (!end)
                return NULL;
            all_closed = !ends_word(end);
            if (all_closed) {
                c = end;
                continue;
            }
        }
        if (t->blanks_part_tokens ? ends_word(c) || *c == ':' : glc_lp_ends_name(c))
            return c;
    }
}

static glc_code read_name(glc_tokens *t, const char *start, glc_error *err)
{
    const char *end = name_end(t, start);
    if (!end)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "'%.20s...' has a bracket that is not closed within the limit of %d bytes",
                        start, LONGEST_SUBSCRIPT);
    const char *next = skip_blanks(end);
    t->text = (glc_span){start, (int)(end - start)};
    t->kind = *next == ':' ? GLC_TOKEN_LABEL : GLC_TOKEN_NAME;
    t->rest = next + (*next == ':');
    if (t->kind == GLC_TOKEN_LABEL)
        return GLC_OK;
    if (glc_span_is(t->text, "inf") || glc_span_is(t->text, "infinity")) {
        t->kind = GLC_TOKEN_NUMBER;
        t->value = INFINITY;
    }
    if (*start == '(' && !memchr(start, ')', (size_t)t->text.length))
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%.*s': the LP format has no parentheses around terms",
                        GLC_SHOWN(t->text));
    if (end[-1] == ';' || end[-1] == ',')
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%.*s': the CPLEX LP format has no '%c' between items",
                        GLC_SHOWN(t->text), end[-1]);
    return GLC_OK;
}

/* Commas and further points are taken in, so that 1,5 is refused whole. A name may follow with no
 * blank, as in 3x. */
static glc_code read_number(glc_tokens *t, const char *start, glc_error *err)
{
    const char *c = start;
    while (glc_is_digit(*c) || *c == '.' || *c == ',')
        c++;
    if (*c == 'e' || *c == 'E') {
        const char *exponent = c + 1 + (c[1] == '+' || c[1] == '-');
        while (glc_is_digit(*exponent))
            c = ++exponent;
    }
    const char *word_end = is_plain(*c) ? name_end(t, start) : c;
    if (!word_end || *skip_blanks(word_end) == ':')
        return read_name(t, start, err);
    t->kind = GLC_TOKEN_NUMBER;
    t->text = (glc_span){start, (int)(c - start)};
    t->rest = c;
    return glc_span_number(t->text, &t->value, err);
}

/* Leaves `rest` at the next token, or NULL at the end of the file. */
static glc_code find_token(glc_tokens *t, glc_error *err)
{
    t->starts_line = false;
    t->is_indented = true;
    t->rest = skip_blanks(t->rest ? t->rest : "");
    while (t->rest && glc_lp_line_ends(t->rest)) {
        glc_span line;
        t->blanks_part_tokens = t->blanks_part_tokens || starts_with(t->rest, GUROBI_COMMENT);
        GLC_PASS(glc_lines_next(t->lines, &line, err));
        t->rest = line.text ? skip_blanks(line.text) : NULL;
        t->starts_line = true;
        t->is_indented = t->rest != line.text;
    }
    return GLC_OK;
}

glc_code glc_tokens_next(glc_tokens *t, glc_error *err)
{
    GLC_PASS(find_token(t, err));
    const char *c = t->rest;
    if (!c) {
        t->kind = GLC_TOKEN_END;
        t->text = glc_span_of("");
        return GLC_OK;
    }
    if (glc_is_digit(c[*c == '.']))
        return read_number(t, c, err);
    const symbol *s = is_plain(*c) ? NULL : symbol_at(c);
    if (!s)
        return read_name(t, c, err);
    t->kind = s->kind;
    t->value = s->value;
    t->text = glc_span_of(s->text);
    t->rest += t->text.length;
    return GLC_OK;
}

glc_code glc_tokens_unexpected(const glc_tokens *t, const char *what, glc_error *err)
{
    const char *part = t->kind == GLC_TOKEN_QUADRATIC ? "quadratic terms"
                       : t->kind == GLC_TOKEN_TIMES   ? "products and quadratic terms"
                       : t->kind == GLC_TOKEN_ARROW   ? "indicator constraints"
                                                      : NULL;
    if (t->kind == GLC_TOKEN_LABEL && *t->rest == ':')
        part = "SOS constraints";
    if (part)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%s are not supported: glcnet solves plain linear programs", part);
    if (t->kind == GLC_TOKEN_END)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the file %s",
                        glc_lines_number(t->lines) ? "ends without End: is it cut off?"
                                                   : "is empty");
    return GLC_FAIL(err, GLC_BAD_INPUT, "expected %s, but found '%.*s%s'", what, GLC_SHOWN(t->text),
                    t->kind == GLC_TOKEN_LABEL ? ":" : "");
}

/* Past the words of `spelling`, in any case and with any blanks between them, or NULL. */
static const char *past_words(const char *text, const char *spelling)
{
    for (; *spelling; spelling++) {
        if (*spelling == ' ' && skip_blanks(text) > text)
            text = skip_blanks(text);
        else if (tolower((unsigned char)*text++) != tolower((unsigned char)*spelling))
            return NULL;
    }
    return glc_lp_ends_name(text) ? text : NULL;
}

glc_lp_keyword glc_lp_keyword_at(const char *text)
{
    /* The later ones are tried first, since some start with another keyword. */
    static const char *const spellings[][16] = {
        [GLC_LP_MINIMISE] = {"Minimize", "Minimise", "Minimum", "Min"},
        [GLC_LP_MAXIMISE] = {"Maximize", "Maximise", "Maximum", "Max"},
        [GLC_LP_ROWS] = {"Subject To", "Such That", "st", "s.t.", "st.", "s.t"},
        [GLC_LP_BOUNDS] = {"Bounds", "Bound"},
        [GLC_LP_INTEGERS] = {"Generals", "General", "Gen", "Integers", "Integer", "Int"},
        [GLC_LP_BINARIES] = {"Binaries", "Binary", "Bin"},
        [GLC_LP_NONLINEAR] = {"Semi-Continuous", "Semi-Integer", "Semis", "Semi", "SOS",
                              "General Constraints", "General Constraint", "Gencons", "g.c.",
                              "Lazy Constraints", "User Cuts", "PWLObj", "PWL"},
        [GLC_LP_UNSUPPORTED] = {"Scenario", "Multi-Objectives"},
        [GLC_LP_END] = {"End"}};
    for (glc_lp_section section = GLC_LP_END; section > GLC_LP_NO_SECTION; section--)
        for (const char *const *s = spellings[section]; *s; s++) {
            const char *after = (*text | ' ') == (**s | ' ') ? past_words(text, *s) : NULL;
            if (after)
                return (glc_lp_keyword){section, *s, skip_blanks(after)};
        }
    return (glc_lp_keyword){GLC_LP_NO_SECTION, NULL, NULL};
}
