#include "ecs/storage/holders.h"

static uint64_t rank_of(const table_column *values)
{
    return values->owner->rank;
}

/* The branch of a node on which a rank lies. */
static tree_branch branch_to(const table_column *node, uint64_t rank)
{
    return rank > rank_of(node) ? BRANCH_HIGHER : BRANCH_LOWER;
}

static bool leads_on(const table_column *node, uint64_t rank)
{
    return rank != rank_of(node) && node->branches[branch_to(node, rank)];
}

/* Sleator and Tarjan's top-down splay, which takes amortised logarithmic time. Gives the new root:
 * the column of this rank, or else one next to where that would be. */
static table_column *splay(table_column *root, uint64_t rank)
{
    table_column *passed[BRANCHES] = {NULL, NULL};
    table_column **ends[BRANCHES] = {&passed[BRANCH_LOWER], &passed[BRANCH_HIGHER]};
    while (leads_on(root, rank)) {
        tree_branch way = branch_to(root, rank);
        table_column *child = root->branches[way];
        if (leads_on(child, rank) && branch_to(child, rank) == way) {
            root->branches[way] = child->branches[!way];
            child->branches[!way] = root;
            root = child;
        }
        *ends[!way] = root;
        ends[!way] = &root->branches[way];
        root = root->branches[way];
    }
    for (size_t way = 0; way < BRANCHES; way++) {
        *ends[way] = root->branches[way];
        root->branches[way] = passed[way];
    }
    return root;
}

/* Makes the column the root of the tree, and gives the node that is to follow it in the list. */
static list_node *plant(table_column *values)
{
    column_tree *tree = &values->component->column_tree;
    table_column *neighbour = tree->root ? splay(tree->root, rank_of(values)) : NULL;
    tree->root = values;
    tree->last_rank = size_max(tree->last_rank, rank_of(values));
    values->branches[BRANCH_LOWER] = values->branches[BRANCH_HIGHER] = NULL;
    if (!neighbour)
        return &values->component->columns;
    tree_branch way = branch_to(neighbour, rank_of(values));
    values->branches[way] = neighbour->branches[way];
    values->branches[!way] = neighbour;
    neighbour->branches[way] = NULL;
    return way == BRANCH_HIGHER ? neighbour->siblings.next : &neighbour->siblings;
}

SIDE_PATH static void uproot(table_column *values)
{
    column_tree *tree = &values->component->column_tree;
    splay(tree->root, rank_of(values));
    tree->root = values->branches[BRANCH_HIGHER];
    if (values->branches[BRANCH_LOWER]) {
        tree->root = splay(values->branches[BRANCH_LOWER], rank_of(values));
        tree->root->branches[BRANCH_HIGHER] = values->branches[BRANCH_HIGHER];
    }
}

static void complete_tree(definition *component)
{
    list_node *head = &component->columns;
    list_node *planted = head->previous;
    while (planted != head && !holder_is_in_tree(holder_at(planted)))
        planted = planted->previous;
    for (list_node *node = planted->next; node != head; node = node->next)
        plant(holder_at(node));
}

SIDE_PATH static void add_by_search(table_column *values)
{
    complete_tree(values->component);
    list_append(plant(values), &values->siblings);
}

void holders_add(table_column *values)
{
    list_node *head = &values->component->columns;
    bool is_last = list_is_empty(head) || rank_of(holder_at(head->previous)) < rank_of(values);
    if (is_last && !holder_is_in_tree(values))
        list_append(head, &values->siblings);
    else
        add_by_search(values);
}

void holders_remove(table_column *values)
{
    if (holder_is_in_tree(values) && !list_is_empty(&values->siblings))
        uproot(values);
    list_remove(&values->siblings);
}

void holders_add_table(table *rows)
{
    for (size_t i = 0; i < rows->column_count; i++)
        holders_add(&rows->columns[i]);
}

void holders_remove_table(table *rows)
{
    for (size_t i = 0; i < rows->column_count; i++)
        holders_remove(&rows->columns[i]);
}
