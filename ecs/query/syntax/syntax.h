/* A query as it was typed. It knows nothing of the world, so it stays valid whatever changes. */
#ifndef ECS_QUERY_SYNTAX_SYNTAX_H
#define ECS_QUERY_SYNTAX_SYNTAX_H

#include "ecs/world.h"

/* Variables are numbered, so that a set of them is one word. */
typedef uint64_t variable_set;

enum {
    THIS_VARIABLE = 0,
    VARIABLE_SLOTS = 64,
};

static inline variable_set variable_bit(unsigned variable)
{
    return (variable_set)1 << variable;
}

static inline bool variables_are_one_at_most(variable_set set)
{
    return (set & (set - 1)) == 0;
}

/* Removes the lowest variable from a set that is not empty, and gives it. */
static inline unsigned variable_take(variable_set *set)
{
    unsigned lowest = (unsigned)__builtin_ctzll(*set);
    *set &= *set - 1;
    return lowest;
}

typedef struct {
    const char *part; /* "select[0]" and the like, or NULL in the terms */
    size_t offset;
} text_place;

typedef struct {
    const char *text;
    text_place at;
} syntax_name;

typedef enum {
    REF_ANY,
    REF_VARIABLE,
    REF_NAME,
    REF_HANDLE,
} ref_kind;

typedef struct {
    ref_kind kind;
    unsigned variable;
    const char *name;
    ecs_entity handle;
    text_place at;
} syntax_ref;

/* `C`, `C(e)`, `R(t)`, `R+(s, t)`, `*(t)` or `up(R, C)`: it names something that an entity has. */
typedef struct {
    syntax_name name;      /* its text is NULL for any relation */
    syntax_name inherited; /* the component of up(), else NULL */
    bool is_transitive;
    syntax_ref self; /* $this, where it stands */
    size_t argument_count;
    syntax_ref arguments[2];
} syntax_pattern;

typedef enum {
    SYNTAX_LITERAL,
    SYNTAX_REF,
    SYNTAX_FIELD,   /* `pattern`, and `name` */
    SYNTAX_PATTERN, /* an argument of distance(), depth() or target() */
    SYNTAX_CONTEXT, /* `name` is the path */
    SYNTAX_DT,
    SYNTAX_CALL, /* of `name`, which may be an operator; `ref` is $this */
} syntax_expression_kind;

typedef struct syntax_expression {
    syntax_expression_kind kind;
    syntax_name name;
    ecs_scalar literal;
    syntax_ref ref;
    const syntax_pattern *pattern;
    struct syntax_expression *arguments;
    struct syntax_expression *next;
    size_t ordinal;     /* of a random(), among the query's */
    bool is_descending; /* of an order_by */
} syntax_expression;

static inline size_t syntax_list_length(const syntax_expression *first)
{
    size_t length = 0;
    for (; first; first = first->next)
        length++;
    return length;
}

typedef enum {
    TERM_PATTERN,
    TERM_NESTED, /* `pattern` -> `children`, whose $this is the pattern's last argument */
    TERM_TEST,
    TERM_ALL,
    TERM_EITHER,
    TERM_NOT,
    TERM_HAS,
    TERM_OPTIONAL,
} term_kind;

typedef struct syntax_term {
    term_kind kind;
    const syntax_pattern *pattern;
    const syntax_expression *test;
    struct syntax_term *children;
    struct syntax_term *next;
    variable_set named;   /* the variables in its pattern or test, $this aside */
    uint64_t fingerprint; /* of its text; it breaks ties, so that typing order never matters */
} syntax_term;

typedef struct {
    const char *name; /* NULL for the $this of a nested query */
    text_place first_use;
    size_t uses;
} syntax_variable;

typedef struct {
    syntax_term *terms; /* a TERM_ALL */
    syntax_expression *select;
    syntax_expression *order_by;
    syntax_expression *set_fields; /* these two lists run in step */
    syntax_expression *set_values;
    syntax_variable *variables;
    unsigned variable_count;
    bool is_random;
} query_syntax;

/* The syntax lives in `memory`. */
ECS_NODISCARD ecs_status syntax_parse(ecs_world *world, arena *memory, const ecs_query_text *text,
                                      query_syntax *syntax);

/* The set of just the variable with this name, or the empty set. */
variable_set syntax_find_variable(const query_syntax *syntax, const char *name);

/* Records ECS_ERR_BAD_QUERY at a place. */
PRINTF_LIKE(3) void syntax_set_error(ecs_world *world, text_place at, const char *format, ...);

#endif
