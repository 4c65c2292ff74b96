/* The interactive shell. A command that fails does not end it. */
#ifndef ECSCTL_SHELL_SHELL_H
#define ECSCTL_SHELL_SHELL_H

#include "clients/ecsctl/session.h"

ECS_NODISCARD ctl_status shell_run(ctl_session *session, const ctl_options *options);

#endif
