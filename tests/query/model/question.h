/* A random query, as a tree that the oracle reads and that can be written out as text. */
#ifndef TESTS_QUERY_MODEL_QUESTION_H
#define TESTS_QUERY_MODEL_QUESTION_H

#include "tests/query/model/scene.h"

/* Variable 0 is $this, then come $x, $y and $z, and then the $this of each nested query. */
enum {
    THIS = 0,
    THIS_BIT = 1 << THIS,
    FIRST_NESTED = 4,
    NAMED_BITS = (1 << FIRST_NESTED) - 1 - THIS_BIT,
    VARIABLE_COUNT = FIRST_NESTED + 3,

    MOST_CHILDREN = 4,
    MOST_NODES = 1024,
    MOST_EXPRESSIONS = 2, /* in each of select, order_by and set */
};

typedef struct {
    bool is_variable;
    int number; /* of the variable, or of the entity, or ANYONE */
} ref;

typedef enum {
    /* Terms without inner terms. */
    NODE_COMPONENT,
    NODE_EDGE,
    NODE_PATH,
    NODE_UP,
    NODE_COMPARISON,

    NODE_NOT,
    NODE_OPTIONAL,
    NODE_EITHER,

    /* All of their children must hold. */
    NODE_GROUP,
    NODE_HAS,
    NODE_NESTED, /* an edge or path, and a group */

    /* Expressions. */
    NODE_NUMBER,
    NODE_ENTITY,
    NODE_FIELD, /* of its child */
    NODE_TARGET,
    NODE_DEPTH,
    NODE_DIFFERENCE,
    NODE_COALESCE,
} node_kind;

typedef enum {
    EQUAL,
    UNEQUAL,
    LESS,
    AT_LEAST,
    COMPARISON_COUNT,
} comparison;

typedef enum {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    AGGREGATE_COUNT,
} aggregate;

typedef struct node {
    node_kind kind;
    int component;
    int relation;
    ref source;
    ref target;
    int number;   /* a constant, a comparison or a field */
    int spelling; /* chooses among the ways to write the same thing */
    struct node *children[MOST_CHILDREN];
    int count;

    /* Sets of variables. */
    unsigned mentioned;
    unsigned shared;   /* by two of its children */
    unsigned affirmed; /* outside any ! */
    unsigned exposed;  /* outside any ! or ? */
    unsigned anchored; /* outside any !, ? or || */
    unsigned negated;  /* inside some ! */
} node;

typedef enum {
    ASK_ENTITIES,
    ASK_VALUES,
    ASK_AGGREGATES,
    ASK_UPDATE,
} question_kind;

typedef struct {
    question_kind kind;
    node *terms;
    int value_count; /* selected, aggregated or assigned */
    node *values[MOST_EXPRESSIONS];
    node *places[MOST_EXPRESSIONS];
    aggregate aggregates[MOST_EXPRESSIONS];
    int key_count;
    node *keys[MOST_EXPRESSIONS];
    bool is_descending[MOST_EXPRESSIONS];
    uint64_t offset;
    uint64_t limit;

    node nodes[MOST_NODES];
    int node_count;
} question;

/* Uses no more than `most_variables` beside $this, as the oracle tries every binding of them. */
void question_invent(question *asked, scene *stage, question_kind kind, int most_variables);

/* Makes a node that needs all of its `count` children to hold. */
node *question_group(question *asked, node *const *children, int count);

/* The variables in some expressions. */
unsigned variables_in(node *const *expressions, int count);

#endif
