/* The intrusive list. */
#include "ecs/base/list.h"

#include <criterion/criterion.h>

enum {
    NODES = 3,
};

static void fill(list_node *head, list_node *nodes)
{
    list_init(head);
    for (size_t i = 0; i < NODES; i++) {
        list_init(&nodes[i]);
        list_append(head, &nodes[i]);
    }
}

Test(list, nodes_keep_their_order_when_appended_again_or_moved)
{
    list_node head;
    list_node nodes[NODES];
    fill(&head, nodes);
    list_append(&head, &nodes[0]);

    list_node moved;
    list_move(&moved, &head);
    cr_assert(list_is_empty(&head));
    for (size_t i = 0; i < NODES; i++)
        cr_assert_eq(list_shift(&moved), &nodes[i]);
    cr_assert_null(list_shift(&moved));
}

Test(list, a_loop_may_remove_its_current_node)
{
    list_node head;
    list_node nodes[NODES];
    fill(&head, nodes);

    size_t seen = 0;
    LIST_EACH (node, &head) {
        cr_assert_eq(node, &nodes[seen++]);
        list_remove(node);
    }
    cr_assert_eq(seen, NODES);
    cr_assert(list_is_empty(&head));
}
