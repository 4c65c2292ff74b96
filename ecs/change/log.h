/* The change set: every mutation since the outermost transaction began, with what it replaced.
 *
 * Rollback reads it backwards, and never allocates, because storage gives nothing back before the
 * commit. Hooks, events and the journal read it forwards, as net change. A mutation reserves its
 * entry first, so that whatever happened is always recorded. Only a lone write, which nobody could
 * take back or ask about, leaves it out; see transaction.h. */
#ifndef ECS_CHANGE_LOG_H
#define ECS_CHANGE_LOG_H

#include "ecs/storage/column.h"
#include "ecs/storage/graph.h"
#include "ecs/storage/reshape.h"

typedef enum {
    /* These have a key, `definition` with `slot` and `other`; a key's entries net out. */
    LOG_GAIN,     /* the entity at `slot` got a component */
    LOG_SET,      /* its value was replaced, and saved */
    LOG_LOSE,     /* it lost the component, whose value was saved */
    LOG_LINK,     /* an edge from `slot` to `other` was put at the two positions */
    LOG_EDGE_SET, /* its value was replaced, and saved */
    LOG_UNLINK,   /* it was taken from the two positions, and its value was zero by then */
    LOG_DEFINE,
    LOG_EXTEND, /* the definition had `field_count` fields */
    LOG_UNDEFINE,
    LOG_PROPERTY, /* the property at position `slot` had the text `old_text` */

    LOG_FIRST_UNKEYED,
    LOG_SPAWN = LOG_FIRST_UNKEYED,
    LOG_MOVE,   /* it left row `position` of table `other`, whose last row was `other_position` */
    LOG_DELETE, /* likewise */
    LOG_OPEN_LIST,   /* the entity got a list, on side `other` */
    LOG_TAKE_HANDLE, /* for a deferred spawn */
    LOG_COLUMN,      /* table `other` had `position` rows, and a column that was saved whole,
                        which it may since have dropped */
    LOG_ADD_COLUMN,  /* the entity's table was reshaped */
    LOG_DROP_COLUMN, /* likewise, and a dropped_column was saved */
} log_kind;

enum {
    LOG_USED_ID_SPACE = 1 << 0, /* a spawn took its handle, or a deletion released it */
    LOG_HAD_NO_VALUE = 1 << 1,  /* the edge had no entry among the values */
    LOG_WANTS_TIDYING = 1 << 2, /* it saved texts, or left a list or a table slack */
    LOG_SOURCE_DIED = 1 << 3,
    LOG_TARGET_DIED = 1 << 4,
    LOG_FROM_COLUMN = 1 << 5,     /* a set that stands for one row of a LOG_COLUMN */
    LOG_LEFT_EMPTY = 1 << 6,      /* a list wants closing */
    LOG_HAS_CAUSE = 1 << 7,       /* a deletion of a cascade that met a cycle; see cascade.h */
    LOG_DESERTED = LOG_HAS_CAUSE, /* of an unlink instead: it was by graph_desert() */
};

/* Why an entity died: it had an edge of the entry's `definition` to `target`, unless that is
 * NO_SLOT. */
typedef struct {
    uint32_t slot;
    uint32_t target;
} log_cause;

typedef struct {
    uint8_t kind;
    uint8_t flags;
    uint16_t field_count; /* of the saved value */
    ecs_id definition;
    uint32_t slot;
    uint32_t other;
    uint32_t position;
    uint32_t other_position;
    union {
        size_t saved; /* an offset into the saved values */
        const void *saved_row;
        const char *old_text;
        ecs_entity handle;
        log_cause cause;
    };
} log_entry;

typedef ARRAY(log_entry) log_entry_array;

typedef struct {
    log_entry_array entries;
    ARRAY(char) saved;       /* each value here owns its texts */
    size_t deletions;        /* among the entries */
    size_t fewest_deletions; /* since ecs_deletions_standing() */
    size_t heard;            /* the entries that hooks have been told of */
    bool has_chores;         /* or else the commit need not read the entries */
    uint64_t scopes;         /* counts the transactions that have begun */
    uint64_t shape; /* changes whenever anything but a value may have, or a row has moved */

    /* An entry's position is `base` and its index. One that a watch has read is never used again.
     */
    uint64_t base;
    size_t watched; /* the entries that watches have read */
} change_log;

/* Room for some entries, and for `value_size` bytes of saved values among them. */
ECS_NODISCARD ALWAYS_INLINE bool log_reserve(const ecs_allocator *allocator, change_log *log,
                                             size_t entries, size_t value_size)
{
    return ARRAY_RESERVE(allocator, &log->entries, entries) &&
           ARRAY_RESERVE(allocator, &log->saved, size_align(value_size, 8));
}

/* Asks for a few lines of the room that a long run of entries is coming to. */
ALWAYS_INLINE void log_prefetch_room(const change_log *log)
{
    enum {
        AHEAD = 64,
        ASKED_FOR = 16
    };
    if (log->entries.capacity - log->entries.count >= AHEAD + ASKED_FOR)
        memory_prefetch(&log->entries.items[log->entries.count + AHEAD],
                        ASKED_FOR * sizeof(log_entry));
}

ALWAYS_INLINE void log_note_shape(change_log *log, unsigned kind)
{
    log->shape +=
        kind != LOG_SET && kind != LOG_EDGE_SET && kind != LOG_COLUMN && kind != LOG_PROPERTY;
}

/* Passes over the position of an entry that is left out, so that watches see a gap. */
ALWAYS_INLINE void log_skip(change_log *log, unsigned kind)
{
    log_note_shape(log, kind);
    log->base++;
}

/* Whether the commit has work to do for an entry. */
ALWAYS_INLINE bool log_is_chore(const log_entry *entry)
{
    const unsigned always = 1U << LOG_EDGE_SET | 1U << LOG_UNDEFINE | 1U << LOG_PROPERTY |
                            1U << LOG_DELETE | 1U << LOG_COLUMN | 1U << LOG_DROP_COLUMN;
    return (entry->flags & LOG_WANTS_TIDYING) || (always >> entry->kind & 1);
}

ALWAYS_INLINE void log_append(change_log *log, log_entry entry)
{
    log_note_shape(log, entry.kind);
    log->has_chores |= log_is_chore(&entry);
    /* Member by member: a copy of the whole would read what was just written in smaller pieces,
     * which makes the processor wait for every earlier store, cache misses included. */
    log_entry *added = &log->entries.items[log->entries.count++];
    added->kind = entry.kind;
    added->flags = entry.flags;
    added->field_count = entry.field_count;
    added->definition = entry.definition;
    added->slot = entry.slot;
    added->other = entry.other;
    added->position = entry.position;
    added->other_position = entry.other_position;
    added->handle = entry.handle; /* and so whichever member of the union is in use */
}

static inline const void *log_saved_value(const change_log *log, const log_entry *entry)
{
    if (entry->flags & LOG_FROM_COLUMN)
        return entry->saved_row;
    return entry->field_count ? (const void *)(log->saved.items + entry->saved) : &zero_value;
}

/* Appends an entry that takes over a stored value, and gives the saved copy. */
ALWAYS_INLINE const void *log_append_saving(change_log *log, log_entry entry,
                                            const value_layout *layout, const void *value)
{
    size_t size = layout->size;
    entry.field_count = (uint16_t)layout->fields.count;
    entry.flags |= layout->has_text ? LOG_WANTS_TIDYING : 0;
    entry.saved = log->saved.count;
    log->saved.count += size_align(size, 8);
    void *saved = size ? log->saved.items + entry.saved : (void *)&zero_value;
    value_move(saved, value, size);
    log_append(log, entry);
    return saved;
}

static inline column *log_saved_column(const change_log *log, const log_entry *entry)
{
    return (column *)(void *)(log->saved.items + entry->saved);
}

static inline dropped_column *log_dropped_column(const change_log *log, const log_entry *entry)
{
    return (dropped_column *)(void *)(log->saved.items + entry->saved);
}

/* Records that an entity is about to leave its row. */
ALWAYS_INLINE log_entry log_departure(log_kind kind, uint32_t slot, const entity_record *record,
                                      uint32_t row_count)
{
    return (log_entry){.kind = (uint8_t)kind,
                       .slot = slot,
                       .other = record->table,
                       .position = record->row,
                       .other_position = row_count - 1};
}

ALWAYS_INLINE log_entry log_edge_entry(log_kind kind, unsigned flags, ecs_id relation, edge link)
{
    return (log_entry){.kind = (uint8_t)kind,
                       .flags = (uint8_t)flags,
                       .definition = relation,
                       .slot = link.source,
                       .other = link.target,
                       .position = link.source_position,
                       .other_position = link.target_position};
}

static inline edge log_edge(const log_entry *entry)
{
    return (edge){entry->slot, entry->other, entry->position, entry->other_position};
}

/* Undoes and drops the entries from `start` on. */
void log_undo(ecs_world *world, size_t start);

/* Does at once what the commit would have done for a chore that is left out, and saved nothing. */
void log_release_entry(ecs_world *world, const log_entry *entry);

/* Makes every entry final: frees what was kept for a rollback, and empties the log. */
void log_release(ecs_world *world);

#endif
