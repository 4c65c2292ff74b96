/* An intrusive circular list. A head, or a node that is in no list, points to itself. */
#ifndef ECS_BASE_LIST_H
#define ECS_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct list_node {
    struct list_node *next;
    struct list_node *previous;
} list_node;

/* The body may remove the current node, but no other. */
// NOLINTBEGIN(bugprone-macro-parentheses): `node` is being declared
#define LIST_EACH(node, head)                                                                      \
    for (list_node *node = (head)->next, *node##_after = (node)->next; (node) != (head);           \
         (node) = node##_after, node##_after = (node)->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline void list_init(list_node *node)
{
    node->next = node;
    node->previous = node;
}

static inline bool list_is_empty(const list_node *node)
{
    return node->next == node;
}

/* Does nothing to a node that is in no list. */
static inline void list_remove(list_node *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
    list_init(node);
}

/* Does nothing to a node that is already in a list. */
static inline void list_append(list_node *head, list_node *node)
{
    if (!list_is_empty(node))
        return;
    node->next = head;
    node->previous = head->previous;
    head->previous->next = node;
    head->previous = node;
}

/* Points the neighbours of a node that is in a list at where its bytes have been moved to. */
static inline void list_relink(list_node *node)
{
    node->previous->next = node;
    node->next->previous = node;
}

/* Removes and returns the first node, or gives NULL. */
static inline list_node *list_shift(list_node *head)
{
    list_node *first = head->next;
    if (first == head)
        return NULL;
    head->next = first->next;
    first->next->previous = head;
    list_init(first);
    return first;
}

/* Makes `to`, which need not be initialised, the head of all the nodes of `from`. */
static inline void list_move(list_node *to, list_node *from)
{
    list_init(to);
    if (list_is_empty(from))
        return;
    list_append(from, to);
    list_remove(from);
}

#endif
