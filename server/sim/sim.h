/* ecsd sim: runs a script's room flat out, with no listener. docs/simulation.md describes it. */
#ifndef SERVER_SIM_SIM_H
#define SERVER_SIM_SIM_H

/* The arguments are without the word "sim". Gives the exit status. */
int sim_main(int argc, char **argv);

#endif
