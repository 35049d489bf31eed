/* Text to tree. Besides the grammar, the parser applies every rule that needs no types: scopes,
 * the places of attributes and jumps, directives and diagnostic filters. */
#ifndef WGSL_PARSE_PARSE_H
#define WGSL_PARSE_PARSE_H

#include "wgsl/tree.h"

/* `errors_only` silences the module's reporter for all else. */
struct wgsl_module *wgsl_new_module(struct job *job, const struct wgsl_source *source,
                                    struct wgsl_diagnostics *diagnostics, bool errors_only);

/* Fills the new module of this source. */
void wgsl_parse(struct wgsl_module *module, const struct wgsl_source *source);

/* Fails at `span` unless the module enables the extension, which `what` needs. */
void wgsl_require(struct wgsl_module *module, enum wgsl_extension extension, struct wgsl_span span,
                  const char *what);

#endif
