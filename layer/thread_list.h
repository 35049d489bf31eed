/* The threads that are inside some call which may come back into the layer. Each node is on its
 * thread's stack. The list's owner provides the lock. */
#ifndef LAYER_THREAD_LIST_H
#define LAYER_THREAD_LIST_H

#include <stdint.h>

struct thread_node {
    uintptr_t id; /* from os_thread_id() */
    struct thread_node *next;
};

/* The link that leads to this thread, or the NULL at the end of the list. A thread joins by
 * storing its node there, and leaves by storing the node's `next`. */
static inline struct thread_node **thread_list_find(struct thread_node **list, uintptr_t id)
{
    while (*list && (*list)->id != id)
        list = &(*list)->next;
    return list;
}

#endif
