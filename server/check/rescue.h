/* Starting from a database that has lost its end. Its tables point to pages that are gone, so it
 * cannot be written. It is put aside as it is, and a copy of the rooms that are whole takes its
 * place. The others keep their names there, as damaged rooms. */
#ifndef SERVER_CHECK_RESCUE_H
#define SERVER_CHECK_RESCUE_H

#include <stdbool.h>

/* Does nothing to any other database. Logs what it finds, and why it fails; if it cannot make the
 * copy, it has changed nothing. `shown_path` is that of the working directory. */
bool rescue_if_cut_short(const char *shown_path);

#endif
