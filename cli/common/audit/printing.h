/* What the summaries of `audit` and `hunt` have in common. */
#ifndef CLI_COMMON_AUDIT_PRINTING_H
#define CLI_COMMON_AUDIT_PRINTING_H

#include "cli/common/audit/session.h"

/* A few indented lines: the shader, what is wrong, the cure and the report. */
void audit_print_finding(const struct audit_session *session, const struct audit_result *result);

/* How to try fix.json, and how to keep it. */
void audit_print_use_of_rules(const struct audit_session *session);

/* An item of a list. The caller closes it. */
void audit_open_result(struct json_writer *json, const struct audit_result *result);

void audit_put_usage(struct json_writer *json, const struct audit_session *session);

#endif
