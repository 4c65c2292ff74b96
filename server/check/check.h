/* ecsd check: verifies a data directory without changing it, whether or not a daemon is using it.
 */
#ifndef SERVER_CHECK_CHECK_H
#define SERVER_CHECK_CHECK_H

/* The arguments are without the word "check". Gives the exit status. */
int check_main(int argc, char **argv);

#endif
