/* Trouble with the disk of the test's daemon. */
#ifndef TESTS_E2E_HARNESS_DISK_H
#define TESTS_E2E_HARNESS_DISK_H

#include "tests/e2e/harness/client.h"

/* A full disk refuses the running daemon's writes to the database, but not those to its log. */
void disk_fill(void);
void disk_make_room(void);

/* As start_in_arena(). A test that uses it also needs `depends: e2e_stall`. */
client *start_with_stallable_disk(const char *flags);

/* From the one to the other, every sync is held up. */
void disk_stall(void);
void disk_end_stall(void);

#endif
