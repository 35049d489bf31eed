/* The verdicts, for people and for programs. */
#ifndef CLI_COMMANDS_AUDIT_SUMMARY_H
#define CLI_COMMANDS_AUDIT_SUMMARY_H

#include "cli/common/audit/session.h"

void audit_print_summary(const struct audit_session *session);
void audit_print_json(const struct audit_session *session);

#endif
