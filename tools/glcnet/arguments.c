#include "arguments.h"

#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"

enum { OPERAND = 1, FIRST_FLAG = 256, HELP_COLUMN = 26, LINE_WIDTH = 100 };

struct flag {
    const glc_setting *setting;
    void *values;
};

/* getopt_long reports flag[k] as FIRST_FLAG + k. */
struct flags {
    int count;
    struct flag *flag;
    struct option *options;
    int output; /* the flag that -o stands for, or -1 */
};

static glc_code list_flags(glc_pool *pool, const glc_settings *list, struct flags *flags,
                           glc_error *err)
{
    int room = 0;
    for (const glc_settings *settings = list; settings->table; settings++)
        for (const glc_setting *setting = settings->table; setting->name; setting++)
            room++;
    *flags = (struct flags){0, GLC_NEW(pool, struct flag, room),
                            GLC_NEW(pool, struct option, room + 2), -1};
    GLC_PASS(glc_pool_status(pool, err));
    for (const glc_settings *settings = list; settings->table; settings++)
        for (const glc_setting *setting = settings->table; setting->name; setting++) {
            int k = flags->count++;
            int value = setting->type == GLC_SETTING_SWITCH ? no_argument : required_argument;
            flags->flag[k] = (struct flag){setting, settings->values};
            flags->options[k] = (struct option){setting->name, value, NULL, FIRST_FLAG + k};
            if (strcmp(setting->name, GLC_OUTPUT_SETTING) == 0)
                flags->output = k;
        }
    flags->options[flags->count] = (struct option){"help", no_argument, NULL, 'h'};
    return GLC_OK;
}

/* Prints in the help column, from `column` on, breaking between words. */
static void print_wrapped(int column, const char *text)
{
    for (bool first = true; *text; text += strspn(text, " "), first = false) {
        int length = (int)strcspn(text, " ");
        if (first ? column >= HELP_COLUMN : column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_flag(const glc_setting *setting, bool is_output)
{
    glc_error help;
    bool has_value = setting->type != GLC_SETTING_SWITCH;
    if (has_value && setting->initial)
        glc_describe(&help, "%s (default %s)", setting->help, setting->initial);
    else
        glc_describe(&help, "%s", setting->help);
    int column = printf("  %s--%s%s%s", is_output ? "-o, " : "", setting->name,
                        has_value ? " " : "", has_value ? setting->form : "");
    print_wrapped(column, help.message);
}

static void print_help(const usage *use, const struct flags *flags)
{
    printf("Usage: %s%s%s%s [options]\n\n%s\n\nOptions:\n", command_prefix, use->command,
           *use->operands ? " " : "", use->operands, use->summary);
    for (int k = 0; k < flags->count; k++)
        print_flag(flags->flag[k].setting, k == flags->output);
    print_wrapped(printf("  -h, --help"), "Print this help");
}

static bool spells(const char *word, const char *name)
{
    const size_t length = strcspn(word + 2, "=");
    return strlen(name) == length && strncmp(word + 2, name, length) == 0;
}

bool has_flag(int argc, char *const *argv, const char *name)
{
    for (int k = 1; k < argc && strcmp(argv[k], "--") != 0; k++)
        if (strncmp(argv[k], "--", 2) == 0 && spells(argv[k], name))
            return true;
    return false;
}

/* getopt_long takes any prefix, which a new flag could make ambiguous under a user's scripts. */
static const struct option *spelt_in_full(const struct flags *flags, const char *word)
{
    for (const struct option *option = flags->options; option->name; option++)
        if (spells(word, option->name))
            return option;
    return NULL;
}

/* Acts on what getopt_long made of the flag `word`. */
static glc_code take_flag(const usage *use, const struct flags *flags, int code, const char *word,
                          glc_error *err)
{
    bool known = word[1] == '-' ? spelt_in_full(flags, word) != NULL
                                : code != '?' && (code != 'h' || !word[2]);
    if (!known)
        return GLC_FAIL(err, GLC_BAD_INPUT, "unknown flag '%.*s'; see '%s%s --help'",
                        (int)strcspn(word, "="), word, command_prefix, use->command);
    if (code == '?')
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s': this flag takes no value", word);
    if (code == ':' || (optarg && strncmp(optarg, "--", 2) == 0 && !strchr(word, '=')))
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s needs a value", word);
    if (code == 'h') {
        print_help(use, flags);
        exit(EXIT_SUCCESS);
    }
    if (code == 'o' && optarg == word + 2 && strncmp(word + 1, GLC_OUTPUT_SETTING, 3) == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "unknown flag '%s'; write -o or --output", word);
    const struct flag *flag = &flags->flag[code == 'o' ? flags->output : code - FIRST_FLAG];
    return glc_setting_parse(flag->setting, flag->values, optarg ? optarg : "true", err);
}

static glc_code check_operands(const usage *use, const operands *found, glc_error *err)
{
    if (found->count < use->least)
        return GLC_FAIL(err, GLC_BAD_INPUT, "too few arguments; usage: %s%s %s [options]",
                        command_prefix, use->command, use->operands);
    if (found->count > use->most)
        return GLC_FAIL(err, GLC_BAD_INPUT, "unexpected argument '%s'; see '%s%s --help'",
                        found->word[use->most], command_prefix, use->command);
    return GLC_OK;
}

glc_code parse_arguments(const usage *use, const glc_settings *settings, int argc, char **argv,
                         operands *found, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    struct flags flags;
    GLC_TRY(list_flags(&pool, settings, &flags, err));
    for (; settings->table; settings++)
        glc_settings_reset(settings->table, settings->values);

    /* Operands come in their turn, and gather at the head of argv, over words already read. */
    *found = (operands){0, argv + 1};
    const char *letters = flags.output < 0 ? "-:h" : "-:ho:";
    optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, letters, flags.options, NULL)) != -1;
         at = optind)
        if (code == OPERAND)
            found->word[found->count++] = optarg;
        else
            GLC_TRY(take_flag(use, &flags, code, argv[at], err));
    while (optind < argc)
        found->word[found->count++] = argv[optind++];
    st = check_operands(use, found, err);
done:
    glc_pool_release(&pool);
    return st;
}
