/* Any method of the daemon, as a command. */
#ifndef ECSCTL_METHOD_H
#define ECSCTL_METHOD_H

#include "clients/ecsctl/command.h"

ctl_command method_as_command(const rpc_method *method);

#endif
