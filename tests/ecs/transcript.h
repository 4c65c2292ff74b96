/* Changes and rows written out as text, so that a test can state all it expects in one string. */
#ifndef TESTS_ECS_TRANSCRIPT_H
#define TESTS_ECS_TRANSCRIPT_H

#include "tests/support/fixture.h"

enum {
    TRANSCRIPT_ENTITIES = 16,
};

typedef struct {
    ecs_world *world;
    char text[2048];
    struct {
        ecs_entity entity;
        char name[16];
    } known[TRANSCRIPT_ENTITIES];
    size_t known_count;
} transcript;

/* Notes the names of the world's few entities, which are out of reach once they die. */
transcript transcript_begin(ecs_world *world);

/* Adds an item. Items are separated by "; ". */
void transcript_add(transcript *log, const char *item);

/* Adds an item such as "spawn bob", "set bob Health 1 2" or "remove bob Likes(eve) 5". Only the
 * first field of a value is shown, if it is an i32 or a string. `context` is the transcript. */
void transcript_change(void *context, const ecs_change *change);

/* Adds items such as "Health 1" and "Likes(eve) 5". */
ecs_row_visitor transcript_row(transcript *log);

/* Compares the text, and empties it. */
void assert_transcript(transcript *log, const char *expected);

#endif
