/* Help on stdout, made from the method table. */
#ifndef ECSCTL_HELP_H
#define ECSCTL_HELP_H

#include "protocol/method.h"

void help_overview(void);
void help_method(const rpc_method *method);

#endif
