/* Starting from a database that cannot be written, as it has lost its end or has a broken page that
 * commits need. It is put aside as it is, and a copy of the rooms that are whole takes its place.
 * The others keep their names there, as damaged rooms.
 *
 * Nothing changes until the copy is whole. From then on, any start finishes the exchange. */
#ifndef SERVER_CHECK_RESCUE_H
#define SERVER_CHECK_RESCUE_H

#include <stdbool.h>

/* Does nothing to any other database. Logs what it finds, and gives false if the daemon must not go
 * on. `shown_path` is that of the working directory. */
bool rescue_database(const char *shown_path);

#endif
